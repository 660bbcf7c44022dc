PYTHON ?= python3
HA_PYTHON ?= python3.13
VENV := .venv
BIN := $(VENV)/bin
PIP := $(BIN)/pip install --quiet --disable-pip-version-check
SOAK_MINUTES ?= 20
FUZZ_SECONDS ?= 180
RELEASES := 38f4a8e febc736
# Tests start hundreds of daemons, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

# The development install is a tree of links, so it is made again when a file comes or goes.
FILES := $(shell find daemon drivers games config systemd -type f ! -name '*.pyc' | sort | cksum)
LINKED := $(VENV)/.linked-$(firstword $(FILES))

.PHONY: venv run run-pair test lint format bench soak month fuzz screenshots wiring-pictures
.PHONY: install uninstall test-system test-power-cuts test-home-assistant clean
.PHONY: words-extract words-update words-check

run: $(LINKED) $(VENV)/.extra-mqtt
	$(BIN)/funfair demo $(ARGS)

venv: $(LINKED) $(VENV)/.extra-test

run-pair: $(LINKED)
	$(BIN)/funfair demo --pair $(ARGS)

test: $(LINKED) $(VENV)/.extra-test
	$(BIN)/pytest -q -rs -n auto --dist loadfile --no-loadscope-reorder $(ARGS)

lint: $(LINKED) $(VENV)/.extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/.extra-lint
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

# Like its peers, Funfair is measured in an environment of its own, which no test tool slows.
bench: $(VENV)/bench/bin/pip $(VENV)/mpf/bin/mpf $(RELEASES:%=$(VENV)/release-%/bin/funfair)
	rm -rf build/lib
	$(VENV)/bench/bin/pip install --quiet --disable-pip-version-check '.[mqtt]'
	PYTHONPATH=tests/support $(VENV)/bench/bin/python tests/bench/bench.py --peers $(VENV) $(ARGS)

soak: $(LINKED) $(VENV)/.extra-mqtt
	PYTHONPATH=tests/support $(BIN)/python tests/soak/soak.py --minutes $(SOAK_MINUTES)
	PYTHONPATH=tests/support $(BIN)/python tests/soak/kills.py

month: $(LINKED)
	PYTHONPATH=tests/support $(BIN)/python tests/soak/month.py $(ARGS)

fuzz: $(LINKED) $(VENV)/.extra-fuzz $(VENV)/.extra-mqtt
	PYTHONPATH=tests/support $(BIN)/python tests/fuzz/fuzz.py --seconds $(FUZZ_SECONDS) $(ARGS)

screenshots: $(LINKED) $(VENV)/.extra-test
	$(BIN)/python tests/pictures/make.py
	$(BIN)/python tests/pictures/tv.py
	$(BIN)/python tests/pictures/attract.py

wiring-pictures: $(LINKED)
	for name in $(filter-out tv,$(basename $(notdir $(wildcard config/*.toml)))); do \
		$(BIN)/funfair check --config config/$$name.toml \
			--picture docs/pictures/wiring/$$name.svg >/dev/null || exit; \
	done

words-extract words-update words-check: $(LINKED)
	$(BIN)/python tests/support/catalogue_support.py $(@:words-%=%) $(ARGS)

install uninstall:
	systemd/install.sh $@

test-system:
	tests/system/run

test-power-cuts:
	tests/system/run trixie first-boot
	tests/system/run trixie power-cuts

test-home-assistant: $(LINKED) $(VENV)/.extra-test $(VENV)/home-assistant/bin/hass
	PYTHONPATH=tests/support $(BIN)/python tests/home_assistant/check.py $(VENV)/home-assistant/bin/python

clean:
	rm -rf $(VENV) build *.egg-info

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/bench/bin/pip: | $(BIN)/pip
	$(PYTHON) -m venv $(VENV)/bench

$(VENV)/mpf/bin/mpf: | $(BIN)/pip
	$(PYTHON) -m venv $(VENV)/mpf
	$(VENV)/mpf/bin/pip install --quiet --disable-pip-version-check mpf

$(VENV)/release-%/bin/funfair: | $(BIN)/pip
	$(PYTHON) -m venv $(VENV)/release-$*
	git archive --prefix=source/ $* | tar -x -C $(VENV)/release-$*
	$(VENV)/release-$*/bin/pip install --quiet --disable-pip-version-check '$(VENV)/release-$*/source[mqtt]'

$(VENV)/home-assistant/bin/hass: | $(BIN)/pip
	$(HA_PYTHON) -m venv $(VENV)/home-assistant
	$(VENV)/home-assistant/bin/pip install --quiet --disable-pip-version-check \
		homeassistant paho-mqtt aiohasupervisor

$(LINKED): pyproject.toml setup.py $(wildcard games/*/languages/*.po) | $(BIN)/pip
	$(PIP) --editable . --config-settings editable_mode=strict
	rm -f $(VENV)/.linked-*
	touch $@

$(VENV)/.extra-%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -c 'import tomllib; project = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
		print(*project["optional-dependencies"]["$*"], sep="\n")' > $@.txt
	$(PIP) --requirement $@.txt
	mv $@.txt $@
