PYTHON ?= python3
BIN := .venv/bin
# For `make bench`: a folder of published boards, if you have one.
BOARDS ?=

.PHONY: run site test lint test-browsers bench screenshots browser

run: .venv/installed
	$(BIN)/narabe serve

site: .venv/installed
	$(BIN)/narabe build _site

test: lint browser
	@# Once here, or each worker would build it.
	$(BIN)/python -c "from puzzle.site import shell; shell.get_shell_directory()"
	$(BIN)/pytest -q -n 2 tests/unit tests/browser

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-browsers: .venv/installed-dev site
	sh scripts/install_other_browsers.sh
	xvfb-run --auto-servernum $(BIN)/pytest -q tests/other_browsers

bench: browser site
	$(BIN)/python -m bench.startup
	$(BIN)/python -m bench.play
	$(BIN)/python -m bench.editor
	$(BIN)/python -m bench.files
	$(BIN)/python -m bench.results
	$(BIN)/python -m bench.gradebook
	$(BIN)/python -m bench.cli
	$(BIN)/python -m bench.scoring
	$(BIN)/python -m bench.learning
	$(BIN)/python -m bench.blocks
	$(BIN)/python -m bench.solvers $(if $(BOARDS),--boards $(BOARDS))

screenshots: browser site
	$(BIN)/python -m scripts.screenshots

browser: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/python -m scripts.browser

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
