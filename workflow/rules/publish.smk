rule publish:
    """Put the current outputs in results/, show the scores, and write the report."""
    input:
        RULES.upstream("publish"),
    output:
        RULES.marker("publish"),
    log:
        RULES.log("publish"),
    localrule: True
    conda:
        RULES.environment
    resources:
        mem_mb=2000,
    shell:
        RULES.command
