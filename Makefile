PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

.PHONY: run test test-all lint format bench browser warm

run: .venv/.run
	$(BIN)/ravine

# Compiles every module and kernel, so that the tests' servers need not.
warm: .venv/.dev
	$(BIN)/python -m compileall -q app engine benchmarks
	$(BIN)/python -m engine.warmup

test: warm browser
	$(PYTEST) -m "not thorough"

test-all: warm browser
	$(PYTEST)

lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome ci --error-on-warnings
	npx tsc

format: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	npx biome check --write

bench: warm browser
	$(BIN)/python -m benchmarks

# The browser tests use the Chromium on PATH. Without one, Debian's is installed where that is allowed, else Playwright's.
browser: .venv/.dev
	@command -v chromium >/dev/null || \
	if [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; \
	then apt-get update -qq && apt-get install -y -qq chromium chromium-headless-shell; \
	else $(BIN)/playwright install --with-deps chromium; fi

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet uv

.venv/.run: pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --inexact --compile-bytecode --no-dev --python $(PYTHON)
	@touch $@

.venv/.dev: pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --inexact --compile-bytecode --python $(PYTHON)
	@touch $@ .venv/.run

node_modules/.package-lock.json: package-lock.json
	npm ci
