PYTHON ?= python3
# For example: make run ARGS="--demo --port 8080", or make test ARGS=tests/invoices
ARGS ?=

UV := .tools/bin/uv
BIN := .venv/bin
FETCHED := $(CURDIR)/.tools/chromium
# Each process has servers of its own, and a file's tests stay together to share their set-up.
TOGETHER := --numprocesses 2 --dist loadfile
WITH_CHROMIUM := PATH="$$PATH:$(FETCHED)" LD_LIBRARY_PATH="$${LD_LIBRARY_PATH:+$$LD_LIBRARY_PATH:}$(FETCHED)/lib"

.PHONY: run test test-browser test-odoo test-simulation lint screenshots setup chromium

run: setup
	@exec $(BIN)/ledgerlane up $(ARGS)

test: setup chromium
	@$(WITH_CHROMIUM) $(BIN)/pytest $(TOGETHER) $(ARGS)

test-browser: setup chromium
	@$(WITH_CHROMIUM) $(BIN)/pytest -m browser $(ARGS)

test-odoo: setup chromium
	@$(WITH_CHROMIUM) tests/odoo/with-odoo.sh $(BIN)/pytest -m odoo $(ARGS)

test-simulation: setup chromium
	@$(WITH_CHROMIUM) $(BIN)/pytest --numprocesses 2 -m simulation $(ARGS)

screenshots: setup chromium
	@$(WITH_CHROMIUM) $(BIN)/python -m docs.screenshots

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && \
		LEDGERLANE_HOME=$$home $(BIN)/python manage.py makemigrations --check --dry-run

setup: .venv/.installed

chromium: setup
	@command -v chromium >/dev/null || [ -x "$(FETCHED)/chromium" ] || tests/get-chromium.sh "$(FETCHED)"

$(UV):
	@echo "Installing uv into .tools (first run only)"
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv

# Compiled now, because Python may be set not to keep bytecode, and then starts four times slower.
.venv/.installed: pyproject.toml Makefile | $(UV)
	$(UV) sync --system-certs --python .tools/bin/python --compile-bytecode
	@$(BIN)/python -m compileall -q $(dir $(wildcard */__init__.py))
	@touch $@
