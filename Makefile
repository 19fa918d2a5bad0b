PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: demo paper test test-end-to-end test-slow lint format

demo: $(READY)
	$(BIN)/contractive run --demo

paper: $(READY)
	$(BIN)/snakemake --cores all

test: $(READY)
	$(BIN)/pytest

test-end-to-end: $(READY)
	$(BIN)/pytest -m end_to_end

test-slow: $(READY)
	$(BIN)/pytest -m ""

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow

format: $(READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile workflow

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
