PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: help install demo system-packages test check format

help: ## List these tasks
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

# pip compiles no editable package, and with PYTHONDONTWRITEBYTECODE each start would do it again.
install: $(INSTALLED) ## Create .venv and install the tested versions into it
	@$(BIN)/python -m compileall -q topiccrawl

demo: install ## Crawl a bundled news site on this machine and show the result
	@$(BIN)/topiccrawl demo

system-packages: ## Install what the tests need, where it can: Redis, Chromium, nginx and LibreOffice
	@sh .ci/system-packages redis-server chromium nginx libreoffice-writer-nogui:soffice libreoffice-calc-nogui:soffice

test: install system-packages ## Run the tests
	$(BIN)/pytest -n 2 --dist worksteal

check: install ## Check style, types and the import layers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

format: install ## Format the code and apply the safe lint fixes
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml requirements.txt | $(BIN)/pip
	@echo "Installing into .venv"
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements.txt --editable '.[dev]'
	@touch $@
