PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint bench

run: .venv/app-installed
	$(BIN)/zsda app

test: .venv/tests-installed
	$(BIN)/python -m pytest $(TESTS)

lint: .venv/tests-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/tests-installed
	$(BIN)/python -m benchmarks $(ONLY)

.venv/app-installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

.venv/tests-installed: requirements-dev.txt .venv/app-installed
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@
