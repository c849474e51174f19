rule rescore:
    """Score each candidate, and choose by the weighted sum."""
    input:
        RULES.upstream("rescore"),
    output:
        RULES.marker("rescore"),
    log:
        RULES.log("rescore"),
    conda:
        RULES.environment
    threads: RULES.threads("rescore")
    resources:
        **RULES.resources("rescore"),
    shell:
        RULES.command


rule pool:
    """Join several models' candidates, and score each under all."""
    input:
        RULES.upstream("pool"),
    output:
        RULES.marker("pool"),
    log:
        RULES.log("pool"),
    conda:
        RULES.environment
    threads: RULES.threads("pool")
    resources:
        **RULES.resources("pool"),
    shell:
        RULES.command


rule tune:
    """Find the weights of a mix on dev."""
    input:
        RULES.upstream("tune"),
    output:
        RULES.marker("tune"),
    log:
        RULES.log("tune"),
    conda:
        RULES.environment
    resources:
        **RULES.resources("tune"),
    shell:
        RULES.command
