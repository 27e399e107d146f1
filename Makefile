PYTHON ?= python3
UV := .tools/bin/uv

.PHONY: setup
setup: .venv/.installed

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv

.venv/.installed: pyproject.toml | $(UV)
	$(UV) sync --system-certs --python .tools/bin/python
	touch $@
