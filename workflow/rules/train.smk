rule train:
    """Train one model with one seed."""
    input:
        RULES.upstream("train"),
    output:
        RULES.marker("train"),
    log:
        RULES.log("train"),
    conda:
        RULES.environment
    threads: RULES.threads("train")
    resources:
        **RULES.resources("train"),
    shell:
        RULES.command
