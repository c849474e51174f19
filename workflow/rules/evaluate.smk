rule evaluate:
    """Score the chosen sentences."""
    input:
        upstream("evaluate"),
    output:
        marker("evaluate"),
    log:
        "logs/evaluate/{job}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=30,
    shell:
        JOB
