rule shard:
    """Write one split as Parquet shards."""
    input:
        upstream("shard"),
    output:
        marker("shard"),
    log:
        "logs/shard/{job}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=60,
    shell:
        JOB


rule summarise:
    """Count and measure the corpus."""
    input:
        upstream("summarise"),
    output:
        marker("summarise"),
    log:
        "logs/summarise/{job}.log",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=2000,
        runtime=30,
    shell:
        JOB
