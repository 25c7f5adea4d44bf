PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
# Seconds. Some hosts set this to years, which overflows the timer of the hub's client.
export HF_HUB_ETAG_TIMEOUT := 300

.PHONY: setup demo test test-wheel lint protos

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[convert,dev]'
	touch $@

demo: setup
	$(BIN)/python -m lectures.demo build/demo

test: setup
	$(BIN)/pytest

test-wheel: setup
	$(BIN)/pytest tests/wheel

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/buf lint proto
	$(BIN)/buf format --diff --exit-code proto
	$(BIN)/python proto/generate.py --check

protos: setup
	$(BIN)/python proto/generate.py

include $(wildcard mk/*.mk)
