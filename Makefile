PYTHON ?= python3
BIN := .venv/bin
SYSTEM_PACKAGES := mosquitto chromium gcc gcc-avr avr-libc arduino-core-avr arduino-builder \
	libsimavr-dev libelf-dev avrdude

.PHONY: demo test lint system-packages

demo: .venv/base
	$(BIN)/hoistway run erc

test: .venv/dev system-packages
	$(BIN)/pytest -n auto

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@ .venv/base

# Root on Debian installs what is missing. Anyone else is told how, and those tests are skipped.
system-packages:
	@missing=$$(for package in $(SYSTEM_PACKAGES); do \
		dpkg-query -W -f '$${Status}' $$package 2>/dev/null | grep -q 'ok installed' || echo $$package; \
	done); \
	if [ -z "$$missing" ]; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $$missing; \
	else \
		echo "Some tests may be skipped. On Debian: sudo apt-get install" $$missing; \
	fi
