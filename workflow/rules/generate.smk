rule generate:
    """Find the k best sentences of each graph in one part of a split."""
    input:
        RULES.upstream("generate"),
    output:
        RULES.marker("generate"),
    log:
        RULES.log("generate"),
    conda:
        RULES.environment
    threads: RULES.threads("generate")
    resources:
        **RULES.resources("generate"),
    shell:
        RULES.command
