PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin

.PHONY: test lint demo docs

test: $(VENV)/.has-test
	$(BIN)/pytest -n auto -q

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

demo: $(VENV)/.has-package
	@PATH="$(BIN):$$PATH" python docs/demo.py

docs: $(VENV)/.has-package
	$(BIN)/python docs/library.py > docs/library.md
	$(BIN)/python docs/commands.py > docs/commands.md

$(VENV)/.has-package: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	@touch $@

$(VENV)/.has-%: $(VENV)/.has-package
	$(BIN)/pip install -q -e '.[$*]'
	@touch $@
