# make bench runs everything; make bench-kernels KERNELS='add softmax' times a few and leaves the docs alone.
TEST_PROGRAMS += tests/bench/test
BENCH_PACKAGES += libopenblas-dev clang
$(BUILD)/lint/tests/bench/%: LINT_FLAGS += -Itests/bench

BENCH = tests/bench/run --build '$(BUILD)' --gcc '$(GCC)'

.PHONY: bench bench-kernels
bench:
	$(MAKE) -j1 bench-kernels $(BENCH_TARGETS)

bench-kernels: $(PLUGIN)
	$(BENCH) build $(KERNELS)
	$(BENCH) time $(KERNELS)
	$(BENCH) report $(KERNELS) $(if $(KERNELS),,--page docs/performance.md)
