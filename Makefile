PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
TEST_PATHS = $(filter tests tests/% ./tests/% $(CURDIR)/tests/%,$(ARGS))

.PHONY: demo test test-all lint machine faults bench pictures catalogues

demo: $(VENV)/.run
	$(BIN)/battlekeep demo $(ARGS)

# The quick tests. If ARGS names a path, every test in it runs, slow or not, one at a time.
test: $(VENV)/.test
	$(BIN)/pytest $(if $(TEST_PATHS),,--numprocesses logical --maxprocesses 4 --dist worksteal -m "not slow") $(ARGS)

# Every test. Many slow tests mostly wait, so four at once is quicker than two, even on two cores.
test-all: $(VENV)/.test
	$(BIN)/pytest --numprocesses 4 --dist load --maxschedchunk 1 $(ARGS)

lint: $(VENV)/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy hardware/draw.py docs/take_pictures.py
	$(BIN)/lint-imports
	npm run lint

# The installed product on an emulated Pi. It needs root: see docs/emulated-pi.md.
machine: $(VENV)/.test
	$(BIN)/pytest tests/machine -m "not by_hand" --verbose $(ARGS)

faults: $(VENV)/.test
	PYTHONPATH=tests $(BIN)/python -m faults.run $(ARGS)

bench: $(VENV)/.test
	PYTHONPATH=tests $(BIN)/python -m benchmarks.run $(ARGS)

pictures: $(VENV)/.dev
	$(BIN)/python hardware/draw.py
	$(BIN)/python docs/take_pictures.py

# After a change to anything that the tablet says. ARGS=it begins a file for Italian.
catalogues: $(VENV)/.test
	$(BIN)/python .ci/catalogues.py $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "Battlekeep needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[$*]'
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
