PYTHON ?= python3
ARGS ?= windy

RUN := .venv/bin
DEV := .venv-dev/bin

.PHONY: run test lint snapshots bench screenshots install-check

run: .venv/ready
	@$(RUN)/gridtui $(ARGS)

# Many tests start the command, which would otherwise compile itself wherever bytecode is not kept.
test: .venv-dev/ready
	$(DEV)/python -m compileall -q gridtui
	$(DEV)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv-dev/ready
	$(DEV)/ruff check .
	$(DEV)/ruff format --check .
	$(DEV)/mypy
	$(DEV)/lint-imports --no-cache

# After a change to a screen. Read the difference before you commit it.
snapshots: .venv-dev/ready
	$(DEV)/pytest tests/tui/test_snapshots.py tests/scripts/test_run.py --snapshot-update

# Needs a C compiler. BENCH picks some: screen links rewind scale edits training learners own scripts lessons soak
bench: .venv-dev/ready
	$(DEV)/python -m tests.benchmarks $(BENCH)

screenshots: .venv-dev/ready
	$(DEV)/python -m screenshots.make

# Installs the wheel and the last commit outside the checkout, and runs them.
install-check: .venv-dev/ready
	$(DEV)/python -m tests.install_check $(PYTHON)

.venv/ready: EXTRAS := plot
.venv-dev/ready: EXTRAS := dev
.venv/ready .venv-dev/ready: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --editable '.[$(EXTRAS)]'
	@touch $@
