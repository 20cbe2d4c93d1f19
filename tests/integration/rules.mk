TEST_PROGRAMS += tests/integration/install tests/integration/builds tests/integration/examples
TEST_PACKAGES += git pkg-config cmake meson ccache libstb-dev

COMPILERS ?= $(shell for name in $(addprefix gcc-,11 12 13 14 15 16) aarch64-linux-gnu-gcc; do command -v $$name; done)

tests/integration/examples: | $(DEMO_PROGRAMS)

.PHONY: test-compilers test-harmless
test-compilers: $(PLUGIN)
	@BUILD='$(BUILD)' MAKE='$(MAKE)' tests/integration/compilers $(COMPILERS)
test-harmless: $(PLUGIN)
	@GCC='$(GCC)' PLUGIN='$(PLUGIN)' tests/integration/harmless
