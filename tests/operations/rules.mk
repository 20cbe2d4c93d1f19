TEST_PROGRAMS += tests/operations/run tests/operations/misuse
PACKAGES += libdlpack-dev

# Rounds every float to every small format, in hardware where there is some and then in software.
.PHONY: operations-every-float
operations-every-float:
	@mkdir -p $(BUILD)/operations
	for target in -march=native ''; do \
	  $(GCC) -O3 $$target $(WARNINGS) -Iinclude tests/operations/types.c -o $(BUILD)/operations/types -lm && \
	  $(BUILD)/operations/types every-float || exit; \
	done
