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


rule gather:
    """Write a corpus that is mixed into training as shards, less the dev and test sentences."""
    input:
        RULES.upstream("gather"),
    output:
        RULES.marker("gather"),
    log:
        RULES.log("gather"),
    conda:
        RULES.environment
    resources:
        **RULES.resources("gather"),
    shell:
        RULES.command


rule silver:
    """Parse one part of a plain text, and keep the pairs that survive a round trip."""
    input:
        RULES.upstream("silver"),
    output:
        RULES.marker("silver"),
    log:
        RULES.log("silver"),
    conda:
        RULES.environment
    threads: RULES.threads("silver")
    resources:
        **RULES.resources("silver"),
    shell:
        RULES.command


rule shuffle:
    """Put the branches of a split's graphs in random order."""
    input:
        RULES.upstream("shuffle"),
    output:
        RULES.marker("shuffle"),
    log:
        RULES.log("shuffle"),
    conda:
        RULES.environment
    resources:
        **RULES.resources("shuffle"),
    shell:
        RULES.command
