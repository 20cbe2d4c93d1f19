# The sparse library's tests, fuzzer and benchmark.

TEST_PROGRAMS += tests/sparse/run tests/sparse/tool
TEST_PACKAGES += locales

SPARSE_TEST_SOURCES := $(addprefix tests/sparse/,check.c heap.c model.c) $(wildcard tests/sparse/test_*.c)
SPARSE_WRAPPED := malloc calloc realloc free

$(BUILD)/lint/tests/sparse/%: LINT_FLAGS += $(SPARSE_CPPFLAGS)

test: $(BUILD)/tests/sparse/library
$(BUILD)/tests/sparse/library: $(SPARSE_TEST_SOURCES) $(wildcard tests/sparse/*.h) $(BUILD)/libtrowel-sparse.a
	@mkdir -p $(@D)
	$(GCC) $(SPARSE_CPPFLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -fno-builtin -fcx-limited-range $(LDFLAGS) \
	  $(filter-out %.h,$^) $(SPARSE_WRAPPED:%=-Wl,--wrap=%) $(SPARSE_LIBS) -o $@

# make fuzz-sparse: the readers under libFuzzer, ASan and UBSan. Each run adds to the corpus of the one before.
SPARSE_FUZZ_CC ?= clang
SPARSE_FUZZ_SECONDS ?= 60
SPARSE_FUZZ := $(BUILD)/tests/sparse/fuzz
SPARSE_FUZZ_FLAGS = -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all $(SPARSE_CPPFLAGS) \
  -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION

$(SPARSE_FUZZ)/fuzz_read: tests/sparse/fuzz_read.c $(filter-out lib/kernels/%,$(SPARSE_SOURCES)) $(SPARSE_HEADERS)
	@mkdir -p $(@D)/corpus
	$(SPARSE_FUZZ_CC) $(SPARSE_CXXFLAGS) $(SPARSE_FUZZ_FLAGS) -c $(filter %.cc,$^) -o $@.o
	$(SPARSE_FUZZ_CC) $(SPARSE_FUZZ_FLAGS) $(filter %.c,$^) $@.o -lz -o $@

.PHONY: fuzz-sparse
fuzz-sparse: $(SPARSE_FUZZ)/fuzz_read
	cd $(SPARSE_FUZZ) && ./fuzz_read corpus -dict=$(abspath tests/sparse/fuzz.dict) -max_len=2048 -timeout=10 \
	  -malloc_limit_mb=256 -max_total_time=$(SPARSE_FUZZ_SECONDS)

# make bench-sparse: SPARSE_PYTHON is a Python that has SciPy; SPARSE_BENCH_FLAGS picks cases (try --help).
SPARSE_PYTHON ?= /usr/bin/python3
SPARSE_BENCH := $(BUILD)/tests/sparse/bench
SPARSE_PEER_FLAGS := -isystem /usr/include/eigen3
BENCH_PACKAGES += libeigen3-dev libgraphblas-dev python3-scipy
BENCH_TARGETS += bench-sparse

# Eigen is compiled for this very machine; the library is as `make` built it.
$(SPARSE_BENCH)/eigen.o: tests/sparse/bench/eigen.cc tests/sparse/bench/contender.h
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -O3 -march=native -DNDEBUG -fopenmp -fPIC $(SPARSE_PEER_FLAGS) -c $< -o $@

$(SPARSE_BENCH)/contenders.so: $(addprefix tests/sparse/bench/,contender.h timer.c trowel.c graphblas.c) \
    $(SPARSE_BENCH)/eigen.o $(BUILD)/libtrowel-sparse.a
	$(GCC) -O2 $(WARNINGS) $(SPARSE_CPPFLAGS) -fopenmp -fPIC -shared $(filter-out %.h,$^) $(SPARSE_LIBS) -lgraphblas \
	  -lstdc++ -o $@

$(SPARSE_BENCH)/peak: tests/sparse/bench/peak.c $(BUILD)/libtrowel-sparse.a
	@mkdir -p $(@D)
	$(GCC) -O2 $(WARNINGS) $(SPARSE_CPPFLAGS) $^ $(SPARSE_LIBS) -o $@

.PHONY: bench-sparse
bench-sparse: $(SPARSE_BENCH)/contenders.so $(SPARSE_BENCH)/peak
	$(SPARSE_PYTHON) -B tests/sparse/bench/run.py $(SPARSE_BENCH) $(SPARSE_BENCH_FLAGS)
