TRITON_DEMOS := $(patsubst %.c,$(BUILD)/%,$(wildcard demo/triton/*.c))

$(TRITON_DEMOS): $(BUILD)/%: %.c demo/triton/compare.h $(HEADERS) $(PLUGIN)
	@mkdir -p $(@D)
	$(GCC) -O2 -march=native -fopenmp -fplugin=$(abspath $(PLUGIN)) $(WARNINGS) -Iinclude $< -o $@ -lm

.PHONY: demo-triton
demo-triton: $(TRITON_DEMOS)
	@for demo in $^; do $$demo || exit; done
