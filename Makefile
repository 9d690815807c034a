# Every target first does the set-up that it needs. `make run ARGS="--set listen.mode=open"` passes options on.
BIN := .venv/bin

.PHONY: setup run demo test lint docs clean

setup: .venv/.run  ## Install system packages, a virtual environment and the models
	$(BIN)/harken models download

run: .venv/.run  ## Start the daemon in this terminal
	$(BIN)/harken run $(ARGS)

demo: .venv/.run  ## Hold a spoken exchange with no hardware
	$(BIN)/harken demo $(ARGS)

test: .venv/.test setup lint  ## Run every check
	$(BIN)/pytest $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.run  ## Regenerate the diagrams and the table of settings
	$(BIN)/python docs/generate.py

clean:
	rm -rf .venv build dist src/*.egg-info

.venv/.run: pyproject.toml packaging/constraints.txt packaging/setup.sh
	packaging/setup.sh run
	touch $@

.venv/.test: .venv/.run
	packaging/setup.sh test
	touch $@
