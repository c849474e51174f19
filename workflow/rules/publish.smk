rule publish:
    """Put the current outputs in results/, and show the scores."""
    input:
        upstream("publish"),
    output:
        marker("publish"),
    log:
        "logs/publish/{job}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=1000,
        runtime=30,
    shell:
        JOB
