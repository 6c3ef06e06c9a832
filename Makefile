PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-slow lint examples wheel benchmarks

demo: .venv/installed
	mkdir -p out
	$(BIN)/hulldown play space-marine/engage-and-destroy --seed 7 \
		--record out/battle.jsonl --snapshot out/battle.png

# Without bytecode, each process that a test starts would compile the whole project again.
test test-slow: export PYTHONDONTWRITEBYTECODE =

test: .venv/installed-dev
	$(BIN)/python -m tests.compiling
	$(BIN)/pytest -q -n auto --maxprocesses 4 -m "not slow"

test-slow: .venv/installed-dev
	HULLDOWN_EFFORT=2 $(BIN)/pytest -q -n auto --maxprocesses 4
	@# Again as plain Python, where an index out of bounds raises.
	NUMBA_DISABLE_JIT=1 $(BIN)/pytest -q -n auto --maxprocesses 4 tests/geometry

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

examples: .venv/installed-dev
	$(BIN)/pytest -q -n auto --maxprocesses 4 tests/check_examples.py

wheel: .venv/installed-dev
	$(BIN)/pytest -q tests/install/check_install.py

benchmarks: .venv/installed-dev
	$(BIN)/python -m benchmarks
	$(BIN)/python -m benchmarks.battles --only speed workers growth

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
