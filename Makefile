VENV ?= .venv
# On Windows, the recipes need a POSIX shell such as Git Bash.
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := $(VENV)/Scripts
PIP := $(BIN)/pip.exe
else
PYTHON ?= python3
BIN := $(VENV)/bin
PIP := $(BIN)/pip
endif
EXECUTE := PATH="$$(cd $(BIN) && pwd):$$PATH" jupyter-nbconvert --to notebook --execute \
	--ExecutePreprocessor.record_timing=False
# Many containers turn Python's bytecode cache off. Each program that a test starts would then compile packsat again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

.PHONY: demo test test-slow test-long lint notebooks notebooks-check benchmarks always

demo: $(VENV)/installed
	@echo; echo "== Three rectangles, with CP-SAT and with PySAT"
	$(BIN)/solve --backend cpsat examples/rect.txt
	$(BIN)/solve --backend pysat examples/rect.txt
	@echo; echo "== 29 pentacubes and two bars in a 10x5x3 box"
	$(BIN)/packsat solve pentacubes-10x5x3 --backend bitset
	@echo; echo "== Every packing of the c't puzzle"
	$(BIN)/packsat count ct --backend bitset

test: $(VENV)/installed-test
	$(PYTEST)

test-slow: $(VENV)/installed-test
	$(PYTEST) -m slow

test-long: $(VENV)/installed-test
	$(PYTEST) -m long

lint: $(VENV)/installed-dev node_modules/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

notebooks: $(VENV)/installed-notebooks
	$(EXECUTE) --inplace notebooks/*.ipynb

# Runs them on less work, and leaves the files as they are.
notebooks-check: $(VENV)/installed-notebooks
	PACKSAT_NOTEBOOKS_SMALL=1 $(EXECUTE) --stdout notebooks/*.ipynb > /dev/null

benchmarks: $(VENV)/installed-benchmarks
	$(BIN)/python benchmarks/peers.py $(if $(POLYCUBE),--polycube $(POLYCUBE)) $(if $(BURRTXT),--burrtxt $(BURRTXT))
	$(if $(BURRTXT),$(BIN)/python benchmarks/grids.py $(BURRTXT))
	$(BIN)/python benchmarks/commands.py
	$(BIN)/python benchmarks/finding.py
	$(BIN)/python benchmarks/large_sets.py $(if $(POLYCUBE),--polycube $(POLYCUBE)) $(if $(BURRTXT),--burrtxt $(BURRTXT))
	$(BIN)/python benchmarks/sheets.py
	$(BIN)/python benchmarks/sat.py
	$(BIN)/python benchmarks/long_runs.py
	$(BIN)/python benchmarks/hints.py
	$(BIN)/python benchmarks/browser_app.py
	$(BIN)/python benchmarks/rules.py
	$(BIN)/python benchmarks/designing.py $(if $(BURRTXT),--burrtxt $(BURRTXT))
	$(BIN)/python benchmarks/large_inputs.py
	$(BIN)/python benchmarks/cancelling.py

# Only `make lint` needs Node, in version 18 or later.
node_modules/installed: package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --loglevel error
	@touch $@

$(PIP):
	$(PYTHON) -m venv $(VENV)

# The strict mode makes a tree of links in build/, which mypy and editors can follow. A new file needs a new
# link, so the stamps depend on the list of files, which is rewritten only when it changes.
INSTALL := $(PIP) install --quiet --disable-pip-version-check --config-settings editable_mode=strict --editable
SOURCES := api app assembly cli decoders encoders formats models native search solvers

$(VENV)/files: always | $(PIP)
	@find $(SOURCES) -type f -not -path '*/__pycache__/*' | sort > $@.new
	@cmp -s $@.new $@ || cp $@.new $@

$(VENV)/installed: pyproject.toml $(VENV)/files
	$(INSTALL) .
	@touch $@

$(VENV)/installed-dev: pyproject.toml $(VENV)/files
	$(INSTALL) '.[dev]'
	@touch $@ $(VENV)/installed-test $(VENV)/installed-notebooks

$(VENV)/installed-%: pyproject.toml $(VENV)/files
	$(INSTALL) '.[$*]'
	@touch $@
