# Each target sets up what it needs in .venv, from the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

.PHONY: run test lint docs benchmark

run: .venv/installed-core
	$(BIN)/hunch run $(or $(ARGS),rush)

# Many tests start processes, which would each compile the source again if Python may not cache it.
test: .venv/installed-test
	$(BIN)/python -m compileall -q reasoning worlds agents scenarios ui
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

docs: .venv/installed-dev
	$(BIN)/python -m sphinx --quiet --fresh-env --fail-on-warning docs build/site
	@echo "Open build/site/index.html"

benchmark: .venv/installed-dev
	$(BIN)/python -m pip install --quiet -c constraints.txt -r benchmarks/requirements.txt
	$(BIN)/python benchmarks/run_all.py $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "mesa-hunch needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv; the first time takes a minute or two."
	$(INSTALL) "$(if $(filter core,$*),.,.[$*])"
	@# One guess compiles the sampler, so that the first run need not.
	@$(BIN)/hunch run rush --steps 1 --no-logs --quiet >/dev/null
	@touch $@
