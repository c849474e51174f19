# Each target installs what it needs into .venv.
PYTHON ?= python3
export CONFIG ?= config.yaml
ARGS ?=

BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint envs/requirements.txt
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

.PHONY: run install lint test test-data test-slow

run: .venv/.installed
	AMR2TEXT_CONFIG="$$CONFIG" $(BIN)/snakemake --quiet rules host --cores all $(ARGS)

install: .venv/.installed

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow

test: lint
	$(PYTEST)

# Needs the open corpora: see docs/development.md.
test-data: .venv/.installed-dev
	$(PYTEST) -m data

test-slow: .venv/.installed-slow
	$(PYTEST) -m 'slow and not data'

.venv/.installed: pyproject.toml envs/requirements.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	touch $@

.venv/.installed-dev: .venv/.installed
	$(PIP) --editable '.[dev]'
	touch $@

.venv/.installed-slow: .venv/.installed-dev
	$(PIP) --editable '.[amrlib]'
	touch $@
