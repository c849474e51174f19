rule generate:
    """Find the k best sentences of each graph in a split."""
    input:
        upstream("generate"),
    output:
        marker("generate"),
    log:
        "logs/generate/{job}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        mem_mb=6000,
        runtime=240,
    shell:
        JOB
