# make bench-spellings KERNELS='add roll' times a few.
BENCH_TARGETS += bench-spellings

SPELLINGS = tests/bench/spellings/run --build '$(BUILD)' --gcc '$(GCC)'

.PHONY: bench-spellings
bench-spellings: $(PLUGIN)
	$(SPELLINGS) build $(KERNELS)
	$(SPELLINGS) time $(KERNELS)
