PYTHON ?= python3
BIN := .venv/bin
# Every problem's reference.py and every port's main.py share a name, so mypy takes them one by one.
SCRIPTS := $(wildcard expected/*/*.py data/*/*.py implementations/*/*/*.py \
	harness/workflows/scaffold/suite/*/*/*.py harness/workflows/scaffold/suite/*/*/*/*.py) \
	$(shell find examples -name '*.py')

.PHONY: help conform test lint audit report bench setup schemas

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-8s %s\n", $$1, $$2 }' Makefile

conform: .venv/installed ## Check every port, or some: PORTS="c rust" ARGS=--no-cache
	@$(BIN)/conform run --runtime auto $(PORTS) $(ARGS)

test: .venv/installed-dev ## Run the tests; those that need an engine skip without one
	CONFORM_PEOPLE="$(PEOPLE)" $(BIN)/pytest $(ARGS)

lint: .venv/installed-dev ## Run ruff, strict mypy, and the check of the layers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy harness bench
	$(BIN)/lint-imports --no-cache
	@for script in $(SCRIPTS); do echo "mypy $$script"; $(BIN)/mypy --no-error-summary $$script || exit; done

audit: .venv/installed ## Check that the expected values are current and catch every known mistake
	$(BIN)/conform expect --check
	$(BIN)/conform audit

report: .venv/installed-site ## Check every port and write the site into site/
	@$(BIN)/conform run --runtime auto --json results.json $(PORTS) $(ARGS) >/dev/null || [ -f results.json ]
	@$(BIN)/conform report results.json --html site

bench: .venv/installed-site .venv/peers/glotter/installed .venv/peers/dmoj/installed ## Measure against DMOJ and glotter2, or some: ARGS=vectors
	$(BIN)/python -m bench .venv/peers $(ARGS)

setup: .venv/installed ## Only install; then `. .venv/bin/activate` gives you `conform`

schemas: .venv/installed ## Write schemas/ from the models
	for name in conform port expected results; do $(BIN)/conform schema $$name > schemas/$$name.json; done

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Conform needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml harness/plugin/entry.py | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-%: pyproject.toml harness/plugin/entry.py | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@ .venv/installed

# The peers pin tools that we pin too, so each lives apart. DMOJ needs gcc and libseccomp-dev.
PEER_glotter := glotter2==0.17.0
PEER_dmoj := dmoj==4.1.0
.venv/peers/%/installed: | $(BIN)/pip
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet $(PEER_$*)
	@touch $@
