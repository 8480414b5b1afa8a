PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo install test quick lint docs bench chaos constraints

demo: install
	@$(BIN)/ari demo

# Compiled here, since where Python may not write bytecode every command would compile it again.
install: .venv/installed
	@$(BIN)/python -m compileall -q cli libs services

test: lint install
	$(BIN)/pytest --numprocesses 4 --dist worksteal $(TESTS)

quick: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m quick

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -m tools.reference

bench: .venv/installed-dev install
	$(INSTALL) --editable '.[bench]'
	$(BIN)/python -m benchmarks $(BENCHMARKS)

chaos: .venv/installed-dev install
	$(BIN)/python -m tests.chaos

# Pins the newest versions that pyproject.toml allows.
constraints: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --upgrade --upgrade-strategy eager --editable '.[dev]'
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("ARI needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: pyproject.toml constraints.txt package-lock.json hatch_build.py | $(BIN)/python
	@echo "Installing ARI into .venv"
	@$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt package-lock.json hatch_build.py | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	@touch .venv/installed $@
