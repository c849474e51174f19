import os
import shlex
import sys
from pathlib import Path

from snakemake.settings.types import DeploymentMethod
from snakemake.utils import min_version

from amr2text.pipeline.workflow import marker, prepare, upstream

min_version("9.27")

ROOT = Path(workflow.basedir)
ENVIRONMENT = ROOT / "envs" / "amr2text.yaml"

# A config replaces config.yaml. `make run` names it in the environment, because Snakemake reads a
# --configfile before we can, and reports bad YAML without its line.
DEFAULT = os.environ.get("AMR2TEXT_CONFIG", ROOT / "config.yaml")
CONFIGS = workflow.overwrite_configfiles or [DEFAULT]

# Only the main process plans: jobs read their frozen specs.
RESULTS = []
if workflow.is_main_process:
    RESULTS = [prepare(CONFIGS, workflow.config_settings.config)]

# A conda environment has a Python of its own, which finds the package in this checkout.
if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
    PYTHON = ["env", f"PYTHONPATH={ROOT}/src", "python"]
else:
    PYTHON = [sys.executable]
JOB = "%s -m amr2text.pipeline.job {output:q} {log:q}" % shlex.join(PYTHON)


rule all:
    input:
        RESULTS,


include: "workflow/rules/corpus.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/generate.smk"
include: "workflow/rules/rescore.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/publish.smk"
