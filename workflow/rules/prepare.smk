rule fetch:
    """Download a backbone, so that no compute node needs the network."""
    input:
        RULES.upstream("fetch"),
    output:
        RULES.marker("fetch"),
    log:
        RULES.log("fetch"),
    priority: 1
    localrule: True
    conda:
        RULES.environment
    resources:
        mem_mb=2000,
    shell:
        RULES.command


rule wait:
    """Wait for an earlier run that has the same job, without holding a GPU."""
    input:
        RULES.upstream("wait"),
    output:
        RULES.marker("wait"),
    log:
        RULES.log("wait"),
    localrule: True
    conda:
        RULES.environment
    threads: 0
    resources:
        mem_mb=2000,
    shell:
        RULES.command
