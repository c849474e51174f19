# Each target installs what it needs into .venv.
PYTHON ?= python3
export CONFIG ?= config.yaml
export AMR2TEXT_DATA ?= $(abspath ../shared/data)
ARGS ?=

HAS_GPU := $(shell nvidia-smi -L >/dev/null 2>&1 && echo yes)
# The build of torch: cpu, one such as cu126, or pypi. A cluster's login node may have no GPU of its own.
TORCH ?= $(if $(HAS_GPU)$(shell command -v sbatch),pypi,auto)
TORCH_BUILD = $(TORCH:auto=cpu)
TORCH_WHEEL = $(PIP) --no-deps --retries 1 '$(shell grep '^torch==' envs/requirements.txt)+$(TORCH_BUILD)'

BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint envs/requirements.txt
PYTEST := CUDA_VISIBLE_DEVICES= OMP_NUM_THREADS=1 $(BIN)/pytest
# Installs Debian's packages if a program is missing, which needs root.
need = command -v $(1) >/dev/null || { apt-get -qq update && \
  DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends $(2); }
IN_PARALLEL := --numprocesses 2 --dist loadfile

.PHONY: run bench docs install lint test test-conda test-data test-gpu test-slow test-slurm

run: .venv/.installed
	AMR2TEXT_CONFIG="$$CONFIG" $(BIN)/snakemake --quiet rules host --cores all $(ARGS)

install: .venv/.installed

# GPU=1 needs no network and no trained model. See docs/performance.md.
bench: $(if $(GPU),.venv/.installed,.venv/.installed-bench)
	$(if $(GPU),,$(BIN)/snakemake --quiet rules host --cores all --configfile workflow/experiments/bench.yaml)
	$(BIN)/python -m benchmarks.bench $(if $(GPU),--gpu) $(ARGS)

docs: .venv/.installed
	$(BIN)/python -m amr2text.settings.reference > docs/settings.md

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow

test: lint $(if $(HAS_GPU),test-gpu)
	$(PYTEST) $(IN_PARALLEL)

test-gpu: .venv/.installed-dev
	$(BIN)/pytest -m gpu tests/test_gpu.py

# These two need the open corpora, and conda: see docs/development.md.
test-data: .venv/.installed-dev
	$(PYTEST) $(IN_PARALLEL) -m data

test-conda: .venv/.installed-dev
	$(PYTEST) -m conda tests/cluster

test-slow: .venv/.installed-slow .venv/.installed-bench
	$(call need,chromium,chromium fonts-dejavu-core)
	$(call need,java,default-jre-headless)
	$(PYTEST) $(IN_PARALLEL) -m 'slow and not data'

# Needs root, on Debian or Ubuntu.
test-slurm: .venv/.installed-dev
	$(call need,slurmctld,slurmctld slurmd slurm-client)
	$(call need,ip,iproute2)
	$(PYTEST) --numprocesses 2 -m slurm tests/cluster

.venv/.installed: pyproject.toml envs/requirements.txt
	$(PYTHON) -m venv .venv
ifneq ($(TORCH),pypi)
	$(TORCH_WHEEL) 2>/dev/null || $(TORCH_WHEEL) --index-url https://download.pytorch.org/whl/$(TORCH_BUILD) \
	  $(if $(filter auto,$(TORCH)),2>/dev/null || echo "No CPU build of torch was found: taking the usual one.")
endif
	$(PIP) --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(PIP) --editable '.[dev]'
	touch $@

.venv/.installed-slow: .venv/.installed-dev
	$(PIP) --editable '.[amrlib,meteor]' bert-score playwright
	touch $@

.venv/.installed-bench: .venv/.installed
	$(PIP) --editable '.[bench]'
	touch $@
