PYTHON ?= python3
DUMPS ?= examples/dumps
VENV ?= .venv
BIN_NAME := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := $(VENV)/$(BIN_NAME)
LOWEST := $(VENV)/lowest
PIP_INSTALL := -m pip install --quiet --disable-pip-version-check
INSTALL := $(BIN)/python $(PIP_INSTALL) -c constraints.txt
TSC := tests/node_modules/.bin/tsc

# The tests build hundreds of sites, and each would compile the code and the templates again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: site test lint lint-scripts lowest

site: $(VENV)/.installed
	$(BIN)/pullbook build "$(DUMPS)" -o site $(FLAGS)

test: $(VENV)/.installed-dev $(VENV)/.installed-npm
	$(BIN)/python -m pytest -n auto $(FLAGS)

lint: $(VENV)/.installed-dev lint-scripts
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

lint-scripts: $(VENV)/.installed-npm
	@if command -v npm >/dev/null && [ -x $(TSC) ]; then \
	  echo "$(TSC) --project static"; \
	  $(TSC) --project static; \
	elif [ -n "$$PULLBOOK_REQUIRE_TOOLS" ]; then \
	  echo "Cannot check the scripts' types without TypeScript. Install npm, then run this again." >&2; \
	  exit 1; \
	else \
	  echo "Skipped checking the scripts' types: that needs npm, to install TypeScript."; \
	fi

# The oldest dependencies that pyproject.toml allows must build the same site as the pinned ones.
lowest: $(LOWEST)/.installed
	$(LOWEST)/$(BIN_NAME)/pullbook build examples/dumps -o $(LOWEST)/site --no-cache
	$(LOWEST)/$(BIN_NAME)/python tests/compare_sites.py site $(LOWEST)/site

$(LOWEST)/.installed: pyproject.toml tests/lowest_versions.py
	$(PYTHON) -m venv --clear $(LOWEST)
	$(PYTHON) tests/lowest_versions.py > $(LOWEST)/constraints.txt
	$(LOWEST)/$(BIN_NAME)/python $(PIP_INSTALL) -c $(LOWEST)/constraints.txt -e .
	touch $@

$(VENV)/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -e .
	touch $@

$(VENV)/.installed-dev: $(VENV)/.installed
	$(INSTALL) -e ".[dev]"
	touch $@

# Optional: without npm, the checks that need these packages skip and say so.
$(VENV)/.installed-npm: tests/package.json $(VENV)/.installed
	if command -v npm >/dev/null; then \
	  npm install --prefix tests --no-package-lock --ignore-scripts --no-audit --no-fund --silent && touch $@ \
	  || echo "npm install failed: the checks that need its packages cannot run"; \
	fi
