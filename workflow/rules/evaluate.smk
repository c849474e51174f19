rule adopt:
    """Take another system's text file, or the references, as an output."""
    input:
        RULES.upstream("adopt"),
    output:
        RULES.marker("adopt"),
    log:
        RULES.log("adopt"),
    localrule: True
    conda:
        RULES.environment
    resources:
        mem_mb=2000,
    shell:
        RULES.command


rule parse_back:
    """Parse an output's sentences, and score the parses against the input."""
    input:
        RULES.upstream("parse_back"),
    output:
        RULES.marker("parse_back"),
    log:
        RULES.log("parse_back"),
    conda:
        RULES.environment
    threads: RULES.threads("parse_back")
    resources:
        **RULES.resources("parse_back"),
    shell:
        RULES.command


rule meteor:
    """Score an output with CMU's jar."""
    input:
        RULES.upstream("meteor"),
    output:
        RULES.marker("meteor"),
    log:
        RULES.log("meteor"),
    conda:
        RULES.environment
    resources:
        **RULES.resources("meteor"),
    shell:
        RULES.command


rule bertscore:
    """Score an output with BERTScore."""
    input:
        RULES.upstream("bertscore"),
    output:
        RULES.marker("bertscore"),
    log:
        RULES.log("bertscore"),
    conda:
        RULES.environment
    threads: RULES.threads("bertscore")
    resources:
        **RULES.resources("bertscore"),
    shell:
        RULES.command


rule evaluate:
    """Join a split's parts, score the chosen sentences, and gather the costly scores."""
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
