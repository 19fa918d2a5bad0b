PYTHON ?= python3
THREADS ?= 1
# On Linux, pip's usual PyTorch brings gigabytes of CUDA. `make TORCH=cuda` asks for that anyway.
TORCH ?= $(if $(shell command -v nvidia-smi),cuda,cpu)
CPU_TORCH := --quiet --no-deps $(shell grep ^torch== constraints.txt)+cpu
BIN := .venv/bin
READY := .venv/ready

.PHONY: demo paper test test-end-to-end test-slow bench publish compare lint format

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

bench: $(READY)
	OMP_NUM_THREADS=$(THREADS) $(BIN)/python benchmarks/speed.py

publish: $(READY)
	$(BIN)/contractive publish

compare: $(READY)
	$(BIN)/contractive compare

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

format: $(READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/snakefmt Snakefile workflow

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
ifeq ($(shell uname) $(TORCH),Linux cpu)
	@echo "Installing PyTorch for the CPU alone."
	@$(BIN)/pip install $(CPU_TORCH) 2>/dev/null || \
		$(BIN)/pip install $(CPU_TORCH) --index-url https://download.pytorch.org/whl/cpu
endif
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
