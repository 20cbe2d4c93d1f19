# The differential fuzzer. `tests/fuzz/fuzz --help` lists what FUZZ_FLAGS can hold.
TEST_PROGRAMS += tests/fuzz/fuzz
TEST_PACKAGES += python3

FUZZ_SECONDS ?= 60
FUZZ_JOBS ?= $(shell nproc)
FUZZ_SEED ?= $(shell date +%s)00

.PHONY: fuzz fuzz-strides
fuzz: $(PLUGIN)
	BUILD='$(BUILD)' GCC='$(GCC)' tests/fuzz/fuzz --jobs $(FUZZ_JOBS) --seed $(FUZZ_SEED) --seconds $(FUZZ_SECONDS) \
	  $(FUZZ_FLAGS)
fuzz-strides: $(PLUGIN)
	BUILD='$(BUILD)' GCC='$(GCC)' tests/fuzz/sweep --jobs $(FUZZ_JOBS)

# Each fuzzes an altered plugin: `tests/fuzz/altered --help` says how.
.PHONY: fuzz-broken fuzz-sanitized fuzz-uncached
fuzz-broken:
	GCC='$(GCC)' tests/fuzz/altered
fuzz-sanitized:
	GCC='$(GCC)' tests/fuzz/altered sanitized --count 500
fuzz-uncached:
	GCC='$(GCC)' tests/fuzz/altered uncached --count 1000
