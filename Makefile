PYTHON ?= python3
BIN = .venv/bin
QUICK_TESTS = --ignore=tests/browser --ignore=tests/app --ignore=tests/test_notebooks.py \
	-k 'not dask and not embed'

# The tests start some thirty Python processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-lowest lint bench

run: .venv/app-installed
	$(BIN)/zsda app

test: .venv/tests-installed
	$(BIN)/python -m pytest --numprocesses 3 --dist loadgroup --no-loadscope-reorder $(TESTS)

# Without the browser, the pages and the notebooks. uv installs each declared lower bound.
test-lowest: .venv/tests-installed
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct -e . \
		$$(grep -E '^(hypothesis|openpyxl|psutil|pytest)==' requirements-dev.txt)
	.venv/lowest/bin/python -m pytest $(QUICK_TESTS)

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
