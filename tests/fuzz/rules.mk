# The differential fuzzer. `tests/fuzz/fuzz --help` lists what FUZZ_FLAGS can hold.
PACKAGES += python3

FUZZ_SECONDS ?= 60
FUZZ_SEED ?= $(shell date +%s)00

.PHONY: fuzz
fuzz: $(PLUGIN)
	BUILD='$(BUILD)' GCC='$(GCC)' tests/fuzz/fuzz --seed $(FUZZ_SEED) --seconds $(FUZZ_SECONDS) $(FUZZ_FLAGS)
