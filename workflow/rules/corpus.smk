rule shard:
    """Write one split as Parquet shards."""
    input:
        RULES.upstream("shard"),
    output:
        RULES.marker("shard"),
    log:
        RULES.log("shard"),
    conda:
        RULES.environment
    resources:
        **RULES.resources("shard"),
    shell:
        RULES.command


rule summarise:
    """Count and measure the corpus."""
    input:
        RULES.upstream("summarise"),
    output:
        RULES.marker("summarise"),
    log:
        RULES.log("summarise"),
    localrule: True
    conda:
        RULES.environment
    resources:
        mem_mb=2000,
    shell:
        RULES.command
