TEST_PROGRAMS += tests/maths/run
BENCH_TARGETS += bench-maths
BENCH_PACKAGES += libsleef-dev sollya

# The flags of the functions that maths-every-float and bench-maths measure.
MATHS_FLAGS ?= -O2 -march=native -fplugin=$(abspath $(PLUGIN))

.PHONY: maths-coefficients maths-every-float bench-maths $(BUILD)/maths/functions.o
$(BUILD)/maths/functions.o: $(if $(findstring -fplugin,$(MATHS_FLAGS)),$(PLUGIN))
	@mkdir -p $(@D)
	$(GCC) $(MATHS_FLAGS) $(WARNINGS) -Iinclude -c tests/maths/functions.c -o $@

maths-coefficients:
	@mkdir -p $(BUILD)
	sollya tests/maths/coefficients.sollya </dev/null >$(BUILD)/maths_coefficients.h
	cp $(BUILD)/maths_coefficients.h include/trowel/

maths-every-float: $(BUILD)/maths/functions.o
	$(GCC) -O2 $(WARNINGS) tests/maths/accuracy.c $< -o $(BUILD)/maths/accuracy -lm
	$(BUILD)/maths/accuracy every-float $(FUNCTIONS)

$(BUILD)/maths/speed: tests/maths/speed.c $(BUILD)/maths/functions.o
	$(GCC) -O2 $(filter -m%,$(MATHS_FLAGS)) $(WARNINGS) $^ -o $@ -lm -ldl

bench-maths: $(BUILD)/maths/speed
	$<
