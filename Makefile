# Each target does its own set-up, from Python 3.11 to 3.14 and Node 20+.
# ARGS goes to its last command:
#   make run ARGS=--offline
#   make test ARGS="tests/game -x"

VENV := .venv
BIN := $(VENV)/bin
NPM := npm --prefix game/client
# More workers than cores, because many tests wait on servers. Each takes a file at a time, in the
# order of tests/support/speed.py, so a file's tests share its browser and its servers.
WORKERS ?= 4
PYTEST := $(BIN)/pytest -n $(WORKERS) --dist loadfile --no-loadscope-reorder -rfEs
SIDE_BY_SIDE := --jobs 3 --no-print-directory
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --only-binary :all:
# Most installed modules are never imported, so a checkout that is used once compiles none ahead.
PIP_INSTALL += $(if $(CI),--no-compile)
LOCK := $(BIN)/uv pip compile --quiet --universal --generate-hashes --python-version 3.11 \
	--no-header --no-annotate pyproject.toml --group build

# The locked packages have wheels for these Pythons. numba has none for 3.14 on an Intel Mac.
NEWEST := $(if $(filter Darwin-x86_64,$(shell uname -s)-$(shell uname -m)),13,14)
PYTHON ?= $(shell for python in $(TRY_PYTHON) python3 python3.14 python3.13 python3.12 python3.11; do \
	$$python -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, $(NEWEST)))' \
	2>/dev/null && echo $$python && break; done)

# Folders are listed too, so that deleting a file rebuilds the client.
CLIENT_SOURCES := game/games.json $(shell find game/client -mindepth 1 -name node_modules -prune -o -print)

.PHONY: help run demo test test-long fuzz lint bench lock api-types kernels reference-pds
.PHONY: install test-image test-fast test-client lint-python lint-client

help:
	@echo "make install     only set up .venv/bin/orbview"
	@echo "make run         index the network and serve the games and the leaderboard"
	@echo "make demo        the same, on a private test network with demo players"
	@echo "make test        lint, type-check and test"
	@echo "make test-fast   the quick tests, with no browser or Postgres"
	@echo "make test-long   the tests that are too slow for every change"
	@echo "make test-image  build the Dockerfile with buildah, and run the main job in the image"
	@echo "make fuzz        the fuzz tests, on 25 times as many inputs"
	@echo "make lint        only lint and type-check"
	@echo "make bench       run the benchmarks"
	@echo "make api-types   update the client's types after a change to a route"
	@echo "make lock        update requirements/ after a change to pyproject.toml"

install: $(VENV)/.client

run: install
	exec $(BIN)/orbview run $(ARGS)

demo: kernels reference-pds
	exec $(BIN)/python -m devnet.demo $(ARGS)

# The longest steps come first, and the client's need not wait for Python's development packages.
test:
	@$(MAKE) $(SIDE_BY_SIDE) kernels test-client reference-pds lint-client lint-python
	$(PYTEST) $(ARGS)

test-fast: kernels test-client
	$(PYTEST) -m 'not slow and not long' $(ARGS)

test-client: $(VENV)/.client
	$(NPM) test

test-long: kernels reference-pds
	$(BIN)/pytest -n 2 -rfEs -m long $(ARGS)

# With CI=true a missing program is a failure, and not a skip.
test-image: kernels reference-pds
	CI=true $(BIN)/pytest -s -m image tests/packaging/test_image.py $(ARGS)

fuzz: kernels
	$(BIN)/pytest -n 2 -rfEs -m hypothesis --hypothesis-profile long --timeout 1800 $(ARGS)

lint: $(VENV)/.dev
	@$(MAKE) $(SIDE_BY_SIDE) lint-python lint-client

lint-python: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-client: $(VENV)/.client
	$(NPM) run lint

bench: kernels
	$(BIN)/python -m bench $(ARGS)

lock: $(VENV)/.dev
	$(LOCK) $(ARGS) -o requirements/run.txt
	$(LOCK) $(ARGS) --group dev -c requirements/run.txt -o requirements/dev.txt

api-types: $(VENV)/.dev
	$(BIN)/python -m indexer.web | node game/client/api-types.js >$(VENV)/api-types.ts
	mv $(VENV)/api-types.ts game/client/src/network/api-types.ts

# Once here, and not by every test process at the same time.
kernels: $(VENV)/.dev
	$(BIN)/python -m game.warmup

reference-pds: $(VENV)/.dev
	$(BIN)/python -m devnet.reference

$(VENV)/.ready:
	@test -n "$(PYTHON)" || { echo "orbview needs Python 3.11 to 3.$(NEWEST) on PATH." >&2; exit 1; }
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/.run: requirements/run.txt pyproject.toml $(VENV)/.ready
	@node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null \
		|| { echo "orbview needs Node 20 or later on PATH, to build the games." >&2; exit 1; }
	$(PIP_INSTALL) --require-hashes -r requirements/run.txt
	$(PIP_INSTALL) --no-deps --no-build-isolation --editable .
	@touch $@

$(VENV)/.dev: requirements/dev.txt | $(VENV)/.client
	$(PIP_INSTALL) --require-hashes -r requirements/dev.txt
	@touch $@

$(VENV)/.client: $(CLIENT_SOURCES) game/client/node_modules/.package-lock.json game/static
	$(NPM) run --silent build
	@touch $@

game/client/node_modules/.package-lock.json: game/client/package-lock.json | $(VENV)/.run
	@test $@ -nt $< || $(NPM) ci --ignore-scripts --include=dev

game/static:
