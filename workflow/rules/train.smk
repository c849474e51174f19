rule train:
    """Train one model with one seed."""
    input:
        upstream("train"),
    output:
        marker("train"),
    log:
        "logs/train/{job}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        mem_mb=8000,
        runtime=1440,
    shell:
        JOB
