PYTHON ?= python3
BIN = .venv/bin
# The tests of one file go to one process, so that its fixtures are made once.
PYTEST = $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile
CORE_ONLY = --ignore=tests/browser --ignore=tests/app --ignore=tests/views \
	--ignore=tests/test_notebooks.py

.PHONY: run test test-quick test-lowest lint bench

run: .venv/app-installed
	$(BIN)/zsda app

test: .venv/tests-installed
	$(PYTEST) $(TESTS)

test-quick: .venv/tests-installed
	$(PYTEST) $(CORE_ONLY) -m 'not slow'

# The core, with each dependency at its declared lower bound, and without the extras.
test-lowest: .venv/tests-installed
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct -e . \
		$$(grep -E '^(hypothesis|openpyxl|pytest)==' requirements-dev.txt)
	.venv/lowest/bin/python -m pytest $(CORE_ONLY) -k 'not dask and not embed and not onnx'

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
