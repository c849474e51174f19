rule rescore:
    """Parse each candidate, and choose by Smatch against the input."""
    input:
        upstream("rescore"),
    output:
        marker("rescore"),
    log:
        "logs/rescore/{job}.log",
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        mem_mb=6000,
        runtime=240,
    shell:
        JOB
