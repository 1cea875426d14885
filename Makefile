PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest --dist loadfile

.PHONY: demo test test-system lint docs local

demo: .venv/installed
	$(BIN)/rolecast demo

test: .venv/installed-dev
	$(PYTEST) -n auto --maxprocesses 4 -m "not system"

# Long simulations, and the tests that need a gateway process, PostgreSQL, Prometheus or a browser. They often wait,
# so even two cores have room for three at a time.
test-system: .venv/installed-dev
	$(PYTEST) -n 3 -m system

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/pyright

# Writes the config and command references from the code.
docs: .venv/installed
	$(BIN)/python docs/generate.py

# Two real models on llama.cpp: make local SMALL=small.gguf LARGE=large.gguf
local: .venv/installed
	@test -n "$(SMALL)" -a -n "$(LARGE)" || { echo "Name two models: make local SMALL=a.gguf LARGE=b.gguf"; exit 1; }
	$(BIN)/python examples/local/run.py "$(SMALL)" "$(LARGE)" $(if $(LLAMA_SERVER),--llama-server "$(LLAMA_SERVER)")

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rolecast needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed
