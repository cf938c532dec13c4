# The commands that people type. CMake does the building; see docs/building.md.

BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
CONFIGURE = cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
WHET = $(abspath $(BUILD))/whet

.PHONY: all demo test bench lint format install clean
.NOTPARALLEL:

all:
	@scripts/setup src
	@$(CONFIGURE)
	@cmake --build $(BUILD) -j $(JOBS) --target whet

demo: all
	$(BUILD)/whet optimize examples/demo.c --budget 20

test:
	@scripts/setup src tests
	@$(CONFIGURE)
	@cmake --build $(BUILD) -j $(JOBS)
	@ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure --no-tests=error --progress \
		$(if $(ONLY),-R '$(ONLY)')

bench: all
	@WHET='$(WHET)' bench/run $(ONLY)

lint:
	@scripts/setup src tests scripts
	@$(CONFIGURE)
	@BUILD='$(BUILD)' JOBS=$(JOBS) scripts/lint $(ONLY)

format:
	@scripts/setup scripts
	@scripts/lint reformat

PREFIX ?= /usr/local
install: all
	cmake --install $(BUILD) --prefix $(PREFIX)

clean:
	rm -rf $(BUILD)
