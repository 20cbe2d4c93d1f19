TEST_PROGRAMS += tests/operations/run tests/operations/misuse tests/operations/folds tests/operations/vectorised
TEST_PACKAGES += libdlpack-dev

# Rounds every float to every small format, in hardware where there is some and then in software.
.PHONY: operations-every-float
operations-every-float:
	@mkdir -p $(BUILD)/operations
	for target in -march=native ''; do \
	  $(GCC) -O3 $$target $(WARNINGS) -Iinclude tests/operations/types.c -o $(BUILD)/operations/types -lm && \
	  for format in f16 bf16 e4m3 e5m2; do $(BUILD)/operations/types $$format || exit; done || exit; \
	done

BENCH_TARGETS += bench-operations
OPERATIONS_TARGET ?= -march=native
OPERATIONS_BENCH := $(BUILD)/operations/bench
OPERATIONS_PARTS := data shapes reductions elements dots
OPERATIONS_HEADERS := $(HEADERS) $(wildcard tests/operations/bench/*.h)

# $(call operations_build,NAME,FLAGS,PREREQUISITES): one of the four builds that bench.h describes.
define operations_build
$(OPERATIONS_BENCH): $(OPERATIONS_PARTS:%=$(OPERATIONS_BENCH)-%-$1.o)
$(OPERATIONS_BENCH)-%-$1.o: tests/operations/bench/%.c $(OPERATIONS_HEADERS) $3
	@mkdir -p $$(@D)
	$(GCC) $2 $(OPERATIONS_TARGET) -falign-loops=64 $(WARNINGS) -Iinclude -c $$< -o $$@
endef
OPERATIONS_SUBJECT := -O2 -fplugin=$(abspath $(PLUGIN)) -DSUBJECT
$(eval $(call operations_build,plain,-O3))
$(eval $(call operations_build,plain-large,-O3 -DLARGE))
$(eval $(call operations_build,subject,$(OPERATIONS_SUBJECT),$(PLUGIN)))
$(eval $(call operations_build,subject-large,$(OPERATIONS_SUBJECT) -DLARGE,$(PLUGIN)))

$(OPERATIONS_BENCH): tests/operations/bench/main.c
	$(GCC) -O2 $(WARNINGS) $^ -o $@ -lm

.PHONY: bench-operations
bench-operations: $(OPERATIONS_BENCH)
	$< $(OPERATIONS)
