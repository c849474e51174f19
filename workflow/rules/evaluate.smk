rule evaluate:
    """Join a split's parts, and score the chosen sentences."""
    input:
        RULES.upstream("evaluate"),
    output:
        RULES.marker("evaluate"),
    log:
        RULES.log("evaluate"),
    localrule: True
    conda:
        RULES.environment
    resources:
        mem_mb=2000,
    shell:
        RULES.command
