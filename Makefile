PYTHON ?= python3
DUMPS ?= examples/dumps
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: site test lint

site: $(VENV)/.installed
	$(BIN)/pullbook build "$(DUMPS)" -o site $(FLAGS)

test: $(VENV)/.installed-dev $(VENV)/.installed-npm
	$(BIN)/python -m pytest -n auto $(FLAGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(VENV)/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -e .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(INSTALL) -e ".[dev]"
	touch $@

# Optional: without npm, the tests that need these packages skip and say so.
$(VENV)/.installed-npm: tests/package.json $(VENV)/.installed
	if command -v npm >/dev/null; then \
	  npm install --prefix tests --no-package-lock --ignore-scripts --no-audit --no-fund --silent && touch $@ \
	  || echo "npm install failed: the tests that need its packages will skip"; \
	fi
