from snakemake.utils import min_version

from amr2text.pipeline.workflow import Rules

min_version("9.27")

RULES = Rules(workflow)


onstart:
    RULES.on_start()


onerror:
    RULES.on_error()


rule all:
    input:
        RULES.targets,


include: "workflow/rules/corpus.smk"
include: "workflow/rules/prepare.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/generate.smk"
include: "workflow/rules/rescore.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/publish.smk"
