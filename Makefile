PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := node_modules/.bin

OLDEST_PYTHON := $(shell sed -n 's/^requires-python = ">=\(.*\)"/\1/p' pyproject.toml)
IS_RECENT := -c 'import sys; sys.exit(sys.version_info < tuple(map(int, "$(OLDEST_PYTHON)".split("."))))'

# Tests start many Pythons, and each would compile the package anew.
unexport PYTHONDONTWRITEBYTECODE
PYTEST := $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadgroup
# Every test in these starts a browser, a server or an installer, trains networks, or repeats a study.
SLOW_TESTS := browser test_tooling.py app/dashboard/test_launcher.py app/workers/test_workers.py \
	app/lessons/test_claims.py app/lessons/test_model_claims.py cli/test_cluster.py \
	cli/test_features.py cli/test_pretrained.py data/test_fashion_mnist.py \
	data/images/test_backbone.py data/images/test_training.py models/networks/test_findings.py \
	evaluation/conformal/test_guarantees.py

.PHONY: run test test-quick test-viewer lint docs

run: .venv/run-installed
	$(BIN)/python -m uncertainty.cli

test: .venv/dev-installed node_modules/installed test-viewer
	$(PYTEST)

test-quick: .venv/dev-installed test-viewer
	$(PYTEST) -m 'not slow' $(SLOW_TESTS:%=--ignore=tests/%)

test-viewer:
	node --test tests/viewer/*.test.js

lint: .venv/dev-installed node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NODE_BIN)/biome ci --error-on-warnings assets tests/viewer tools/*.mjs eslint.config.mjs
	$(NODE_BIN)/eslint --max-warnings 0 assets
	$(BIN)/python -m tools.scene_types > tools/scene.d.ts
	$(NODE_BIN)/tsc
	node tools/untyped.mjs
	$(NODE_BIN)/stylelint 'assets/**/*.css'

# A warning, such as a broken link, is an error. Docstrings are no pages, so every build is a fresh one.
docs: .venv/docs-installed
	$(BIN)/python -m sphinx --quiet --fail-on-warning --fresh-env --conf-dir docs \
		--doctree-dir build/doctrees . build/manual
	@echo "The manual is at build/manual/index.html"

# An environment whose Python is too old is made anew.
.venv/made:
	@$(BIN)/python $(IS_RECENT) 2>/dev/null || $(PYTHON) $(IS_RECENT) || { \
		echo "This needs Python $(OLDEST_PYTHON) or later, and $(PYTHON) is $$($(PYTHON) -V 2>&1)."; \
		echo "Name a newer one, as in: make run PYTHON=python$(OLDEST_PYTHON)"; exit 1; } >&2
	@$(BIN)/python $(IS_RECENT) 2>/dev/null || $(PYTHON) -m venv --clear .venv
	touch $@

# The project itself is installed too, so that an exported script runs from any folder.
.venv/run-installed: requirements.txt pyproject.toml | .venv/made
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev-installed: requirements.txt pyproject.toml | .venv/made
	$(BIN)/python -m pip install --quiet --editable '.[dev,docs]'
	touch $@ .venv/docs-installed

.venv/docs-installed: requirements.txt pyproject.toml | .venv/made
	$(BIN)/python -m pip install --quiet --editable '.[docs]'
	touch $@

node_modules/installed: package.json
	npm install --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel error
	touch $@
