# Every target first does the set-up that it needs. `make run ARGS="--set listen.mode=open"` passes options on.
BIN := .venv/bin

.PHONY: setup run demo test test-links fuzz lint docs bench chaos soak clean install deb image test-deb test-image
.DELETE_ON_ERROR:

setup: .venv/.run  ## Install system packages, a virtual environment and the models
	$(BIN)/python -m compileall -q config daemon fsm hardware
	$(BIN)/harken models download --essential
	$(BIN)/harken explain </dev/null  # Learns the examples now, so that the first start is quick.

run: .venv/.run  ## Start the daemon in this terminal
	$(BIN)/harken run $(ARGS)

demo: .venv/.run  ## Hold a spoken exchange with no hardware
	$(BIN)/harken demo $(ARGS)

# The tests that play in real time come last. They mostly wait, so two at a time leave each a core.
REAL_TIME := tests/hil tests/scenarios
JOBS ?= 2

test: .venv/.test setup lint  ## Run every check, or with ARGS only those tests
ifdef ARGS
	$(BIN)/pytest $(ARGS)
else
	$(BIN)/pytest --numprocesses $(JOBS) --dist loadfile $(addprefix --ignore=,$(REAL_TIME))
	PYTEST_XDIST_AUTO_NUM_WORKERS=$(JOBS) $(REAL_TIME_RUNNER) $(BIN)/pytest --numprocesses auto --dist loadfile $(REAL_TIME)
endif

test-links: .venv/.test setup  ## Install every link's real server, also the slow ones, and test against them
	tests/rig/servers.sh all
	$(BIN)/pytest -m '' tests/daemon/integrations tests/daemon/net tests/daemon/online tests/daemon/llm/test_openai.py tests/scenarios/test_links*.py tests/scenarios/test_home_assistant.py tests/scenarios/test_media.py tests/scenarios/test_online.py $(ARGS)

fuzz: .venv/.test setup  ## Give each parser 10,000 fresh inputs
	$(BIN)/pytest tests/fuzz --hypothesis-profile=long $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.run  ## Regenerate the diagrams and the table of settings
	$(BIN)/python docs/generate.py

bench: .venv/.bench setup  ## As root, time the replies beside Pipecat's at a Pi 5's pace and unslowed, then each interface
	$(BIN)/python -m benchmarks.reply --peer .venv/pipecat/bin/python --share 0.8 $(ARGS)
	$(BIN)/python -m benchmarks.reply --peer .venv/pipecat/bin/python --plot docs/images/reply-time.png $(ARGS)
	$(BIN)/python -m benchmarks.interfaces

chaos: .venv/.test setup  ## Inject 200 seeded faults into the real daemon: ARGS="--only sound --faults 6" is quicker
	$(BIN)/python -m tests.chaos $(ARGS)

soak: .venv/.test setup  ## Take 10,000 turns on a fast clock, then half an hour in real time
	$(BIN)/python -m tests.soak.fast
	$(BIN)/python -m tests.soak.real

.venv/.bench: .venv/.test
	$(BIN)/pip install --quiet matplotlib
	$(BIN)/python -m venv .venv/pipecat
	.venv/pipecat/bin/pip install --quiet --requirement benchmarks/pipecat.txt
	touch $@

# Packages and images. Each slow step is kept in build/, and done again only when its inputs change.
ARCH ?= $(shell dpkg --print-architecture)
BASE ?= build/raspios-lite.img.xz
BOARD ?= auto
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)
LLAMA := $(shell sed -n 's/.*"llama-cpp-python==\([0-9.]*\)".*/\1/p' pyproject.toml)
RASPIOS := https://downloads.raspberrypi.com/raspios_lite_arm64_latest
export PIP ?= $(BIN)/pip
export UV ?= $(BIN)/uv

install: .venv/.run  ## Install this checkout as the service, where the package does not fit (a Jetson)
	packaging/setup.sh install

deb: build/libraries-$(ARCH)  ## Build the package for Debian 13: ARCH=arm64 or ARCH=amd64
	packaging/deb/build.sh $(ARCH) $(VERSION) $< dist/harken_$(VERSION)_$(ARCH).deb

image: .venv/.run .venv/.image  ## Build a card image: BASE=FILE and BOARD=NAME are optional
	$(if $(filter file,$(origin BASE)),$(MAKE) $(BASE))
	$(BIN)/python packaging/image/card.py begin '$(BASE)' build/image '$(BOARD)'
	$(MAKE) deb ARCH=arm64
	$(BIN)/python packaging/image/card.py finish build/image dist/harken_$(VERSION)_arm64.deb dist/harken-$(VERSION) '$(BOARD)'

test-deb: .venv/.test setup deb build/first.deb build/debian.tar  ## Install, upgrade and remove the package under a real systemd, as root
	$(BIN)/pytest tests/system/check_deb.py $(ARGS)

test-image: .venv/.test .venv/.qemu build/base/base.img  ## Build an image on Debian and boot it in QEMU, as root
	$(MAKE) image BASE=build/base/base.img
	$(BIN)/pytest tests/system/check_image.py $(ARGS)

build/libraries-%: build/llama-$(LLAMA)-% pyproject.toml packaging/constraints.txt packaging/deb/libraries.sh | .venv/.deb-%
	packaging/deb/libraries.sh $* $< $@

.PRECIOUS: build/llama-$(LLAMA)-% .venv/.%
build/llama-$(LLAMA)-%: | .venv/.deb-%
	packaging/deb/llama.sh $* $(LLAMA) $@

build/raspios-lite.img.xz:
	mkdir -p build
	curl --fail --location --output $@.partial $(RASPIOS)
	echo "$$(curl --fail --silent --location $(RASPIOS).sha256 | cut -d' ' -f1)  $@.partial" | sha256sum --check
	mv $@.partial $@

# The first release, from which `test-deb` upgrades.
build/first.deb: tests/system/first.sh | build/llama-$(LLAMA)-$(ARCH)
	$< $(ARCH) $| $@

# Debian 13 with the package's dependencies, and no compiler.
build/debian.tar: packaging/deb/DEBIAN/control | .venv/.deb-$(ARCH)
	unshare --mount mmdebstrap --quiet --variant=apt --include=systemd-sysv,dbus,passwd,libasound2-plugins,tmux \
	  --include="$$(sed -n 's/ ([^)]*)//g; s/^Depends: //p' $<)" trixie $@

build/base/base.img: | .venv/.image
	tests/system/base.sh build/base

clean:
	rm -rf .venv build dist src/*.egg-info

.venv/.run: pyproject.toml packaging/constraints.txt packaging/setup.sh
	packaging/setup.sh run
	touch $@

# What one kind of work needs beyond that: test, deb-arm64, deb-amd64, image or qemu.
.venv/.%: .venv/.run
	packaging/setup.sh $*
	touch $@
