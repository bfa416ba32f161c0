PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# These load the machine, or count its cores and processes.
ALONE := tests/referee/test_clock.py tests/referee/test_cores.py tests/test_soak.py
# These start first, so that no core is left idle at the end while another plays one out.
LONGEST := tests/test_cluster.py tests/libraries/test_real_libraries.py \
  tests/cli/test_interruption.py tests/libraries/test_languages.py tests/test_docs.py
# Some files that hold only slow tests take seconds to import.
ALL_SLOW = tests/browser $(shell grep -rlx --include='test_*.py' 'pytestmark = pytest.mark.slow' tests)
TEMPLATES := arena/server/templates arena/site/templates
# pytest would import every installed plugin, and compile all of its package again.
PYTEST := $(BIN)/pytest --disable-plugin-autoload -p xdist -p hypothesispytest
# Or each of the tests' many processes would compile what it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-terms test-installed test-oldest test-pythons test-newest \
  test-wine test-debian-kernel test-platforms downloads docs lint bench bench-speed bench-laboratory bench-training bench-tuning

demo: .venv/.runtime
	$(BIN)/arena run tournaments/demo.yaml

test: .venv/.dev
	$(PYTEST) -n auto --dist worksteal -m "not slow" $(addprefix --ignore=,$(ALL_SLOW))

test-slow: .venv/.dev downloads
	$(PYTEST) -m slow --durations=30 -n auto --dist loadfile --no-loadscope-reorder \
	  $(addprefix --first=,$(LONGEST)) $(addprefix --ignore=,$(ALONE))
	$(PYTEST) -m slow --durations=5 $(ALONE)

TERMS ?= 100
SEED ?= 0
test-terms: .venv/.dev
	PYTHONPATH=tests/support $(BIN)/python tests/terms/many_terms.py $(TERMS) $(SEED)

test-installed: .venv/.dev
	.ci/installed

test-oldest: .venv/.dev
	.ci/oldest

test-pythons: .venv/.dev
	.ci/pythons job

test-newest: .venv/.dev
	.ci/pythons newest

test-wine: .venv/.dev
	tests/platforms/wine

test-debian-kernel: .venv/.dev
	tests/platforms/debian-kernel event.sh

# Too long for CI. It also needs Debian's qemu-system-arm and mmdebstrap.
test-platforms: .venv/.dev
	tests/platforms/debian-kernel doctor.sh
	tests/platforms/aarch64
	tests/platforms/services

downloads: .venv/wheels/.fetched .venv/node_modules/.installed

docs: .venv/.dev
	$(BIN)/python tests/support/command_page.py

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/djlint --check $(TEMPLATES)
	@# djLint wraps no prose and no expression.
	@! grep -rnE '.{161}' $(TEMPLATES) || { echo "Break these lines: 160 characters is the most."; false; }

bench: bench-speed bench-laboratory bench-bots bench-waits bench-server

bench-speed: .venv/.runtime .venv/peers/.installed
	$(BIN)/python benchmarks/speed.py .venv/peers/bin/python

bench-laboratory: .venv/.dev .venv/peers/.installed
	PYTHONPATH=tests/support $(BIN)/python benchmarks/laboratory.py .venv/peers/bin/python

bench-training: .venv/training/.installed
	PYTHONPATH=tests/support .venv/training/bin/python benchmarks/training.py

.venv/training/.installed: | $(BIN)/pip
	$(PYTHON) -m venv .venv/training
	.venv/training/bin/pip install --quiet -c constraints.txt -e '.[rl]' pytest torch==2.13.0
	@touch $@

bench-tuning: .venv/.dev
	$(INSTALL) cma==4.6.0 optuna==5.1.0
	$(BIN)/python benchmarks/tuning.py $(PARTS)

bench-bots: .venv/wheels/.fetched

bench-waits: .venv/release/.installed

# As in the server's worker.
bench-server: export OPENBLAS_NUM_THREADS = 1

# Any other file in benchmarks/, such as `make bench-growth`. Some use the tests' support.
bench-%: .venv/.dev
	PYTHONPATH=tests/support $(BIN)/python benchmarks/$*.py $(PARTS)

.venv/peers/.installed: benchmarks/peers.txt | $(BIN)/pip
	$(PYTHON) -m venv .venv/peers
	.venv/peers/bin/pip install --quiet --disable-pip-version-check -c constraints.txt -r $<
	@touch $@

# The release that `make bench-waits` compares with.
.venv/release/.installed: | $(BIN)/pip
	$(PYTHON) -m venv .venv/release
	.venv/release/bin/pip install --quiet -c constraints.txt "git+file://$(CURDIR)@6754e08" numba
	@touch $@

.venv/wheels/.fetched: tests/libraries/wheels.txt | $(BIN)/pip
	$(BIN)/pip download --quiet --only-binary=:all: -c constraints.txt -r $< -d .venv/wheels
	@touch $@

.venv/node_modules/.installed: | $(BIN)/pip
	npm install --silent --no-save --prefix .venv axe-core@4.14.1 oidc-provider@8.8.1
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
	  "Swoop Arena needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml constraints.txt arena/__init__.py | $(BIN)/pip
	$(INSTALL) -e .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt arena/__init__.py | $(BIN)/pip
	$(INSTALL) -e '.[dev]'
	@touch $@ .venv/.runtime
