PYTHON ?= python3
BIN = .venv/bin
FORMATS = html,pdf,docx,slides,pptx

.PHONY: report notebooks messages lab test lowest lint bench bench-short

report: .venv/base        # report/report.html and report/report.pdf; options go in ARGS="..."
	$(BIN)/kmeans-lab report $(ARGS)

notebooks: .venv/base     # refresh the committed outputs and figures/
	$(BIN)/kmeans-lab run
	$(BIN)/kmeans-lab run hand_in your_own_data

messages: .venv/base      # bring the Chinese catalogue up to date after an edit
	$(BIN)/python -m kmeans_lab.locale

lab: .venv/base
	$(BIN)/jupyter lab notebooks

test: .venv/test
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

lowest: .venv/lowest      # the tests and a quick report, at the lowest versions that we declare
	$(BIN)/uv venv --quiet --clear --python 3.13 .venv-lowest
	$(BIN)/uv pip install --quiet --compile-bytecode -p .venv-lowest --resolution lowest-direct -r requirements.txt
	$(BIN)/uv pip install --quiet --compile-bytecode -p .venv-lowest --editable ".[test]"
	.venv-lowest/bin/pytest -n 2 --dist loadfile $(ARGS)
	.venv-lowest/bin/kmeans-lab report --quick --format $(FORMATS) --out .venv-lowest/report

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/bench        # ARGS="lloyd search" runs only those
	$(BIN)/python -m benchmarks $(ARGS)

bench-short: .venv/bench
	$(BIN)/python -m benchmarks --short $(ARGS)

# Each of these files records that its part of the environment is installed.
.venv/base: pyproject.toml requirements.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/test .venv/lowest .venv/lint .venv/bench: .venv/base
	$(BIN)/python -m pip install --quiet --editable ".[$(@F)]"
	touch $@
