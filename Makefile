# Each target sets up what it needs, inside this folder.
PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --locked

.PHONY: play test lint reference

play: $(UV)
	@$(RUN) --no-dev melody-triangle play $(ARGS)

test: $(UV)
	$(RUN) --extra realsense pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile $(ARGS)

lint: $(UV)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) lint-imports

reference: $(UV)
	$(RUN) python -m docs.reference

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv
