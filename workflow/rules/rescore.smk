rule rescore:
    """Parse each candidate, and choose by Smatch against the input."""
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
