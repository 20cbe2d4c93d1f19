# libtrowel-sparse, static and shared, and its tool.
#   WITH_SPARSE=      leaves them out of deps, all and install
#   SPARSE_PLUGIN=    builds the kernels without the plugin
#   SPARSE_OPENMP=    builds without threads

WITH_SPARSE ?= yes
SPARSE_PLUGIN ?= $(PLUGIN)
SPARSE_OPENMP ?= -fopenmp
DRAGONBOX_INCLUDE ?= $(lastword $(wildcard /usr/include/dragonbox-*))

SPARSE_SONAME := libtrowel-sparse.so.0
# What a program that links the static library needs after it.
SPARSE_LIBS = $(SPARSE_OPENMP) -lz -lm

ifneq ($(WITH_SPARSE),)
PRODUCTS += $(BUILD)/libtrowel-sparse.a $(BUILD)/libtrowel-sparse.so $(BUILD)/trowel-sparse
PACKAGES += libfast-float-dev libdragonbox-dev zlib1g-dev
endif

SPARSE_TYPES := f64 f32 i64 i32 i16 i8 c128 c64
SPARSE_SOURCES := $(filter-out lib/tool/% lib/kernels/typed.c,$(wildcard lib/*.c lib/*/*.c lib/*/*.cc))
SPARSE_HEADERS := $(wildcard lib/*.h lib/*/*.h lib/*/*/*.h) $(HEADERS)
SPARSE_OBJECTS := $(SPARSE_SOURCES:%=$(BUILD)/%.o) $(SPARSE_TYPES:%=$(BUILD)/lib/kernels/typed-%.o)
SPARSE_TOOL_OBJECTS := $(patsubst %,$(BUILD)/%.o,$(wildcard lib/tool/*.c))

SPARSE_CPPFLAGS = -Iinclude -D_GNU_SOURCE $(addprefix -isystem ,$(DRAGONBOX_INCLUDE))
SPARSE_CODE_FLAGS = -fPIC -fvisibility=hidden $(WARNINGS) $(SPARSE_CPPFLAGS) $(CPPFLAGS)
SPARSE_COMPILE = $(GCC) -std=gnu11 $(SPARSE_CODE_FLAGS) $(SPARSE_OPENMP) \
  -ftree-vectorize -fvect-cost-model=dynamic $(CFLAGS)
SPARSE_CXXFLAGS := -x c++ -std=c++17 -fno-exceptions -fno-rtti -DNDEBUG

$(BUILD)/lint/lib/%: LINT_FLAGS += $(SPARSE_CPPFLAGS)
$(BUILD)/lint/lib/%.cc.ok: LINT_FLAGS += -std=c++17

.PHONY: sparse-prerequisites
$(SPARSE_OBJECTS) $(SPARSE_TOOL_OBJECTS): | sparse-prerequisites
sparse-prerequisites:
	@printf '#include <%s>\n' zlib.h fast_float/fast_float.h dragonbox/dragonbox.h | \
	  $(GCC) $(SPARSE_CXXFLAGS) $(SPARSE_CPPFLAGS) $(CPPFLAGS) -E - >/dev/null || { \
	  echo "The sparse library needs $(GCC) to find zlib, fast_float and Dragonbox: run 'make deps', set CPPFLAGS" \
	    "and LDFLAGS, or leave the library out with 'make WITH_SPARSE='." >&2; exit 1; }

$(BUILD)/lib/%.c.o: lib/%.c $(SPARSE_HEADERS)
	@mkdir -p $(@D)
	$(SPARSE_COMPILE) -c $< -o $@

$(BUILD)/lib/%.cc.o: lib/%.cc $(SPARSE_HEADERS)
	@mkdir -p $(@D)
	$(GCC) $(SPARSE_CXXFLAGS) $(SPARSE_CODE_FLAGS) $(CXXFLAGS) -c $< -o $@

SPARSE_PLUGIN_FLAG = $(addprefix -fplugin=,$(abspath $(SPARSE_PLUGIN)))
$(BUILD)/lib/sort/ranks.c.o: lib/sort/ranks.c $(SPARSE_HEADERS) $(SPARSE_PLUGIN)
	@mkdir -p $(@D)
	$(SPARSE_COMPILE) $(SPARSE_PLUGIN_FLAG) -c $< -o $@

# Integer kernels wrap. Only the real kernels are worth a copy for each vector width.
$(BUILD)/lib/kernels/typed-%.o: lib/kernels/typed.c $(SPARSE_HEADERS) $(SPARSE_PLUGIN)
	@mkdir -p $(@D)
	$(SPARSE_COMPILE) $(SPARSE_PLUGIN_FLAG) -DVALUE_$* \
	  $(if $(filter i%,$*),-fwrapv) $(if $(filter f%,$*),,-DTROWEL_NO_CLONES) -c $< -o $@

$(BUILD)/libtrowel-sparse.a: $(SPARSE_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/$(SPARSE_SONAME): $(SPARSE_OBJECTS)
	$(GCC) -shared -Wl,-soname,$(SPARSE_SONAME) -Wl,-z,defs $(CFLAGS) $(LDFLAGS) $^ $(SPARSE_LIBS) -o $@

$(BUILD)/libtrowel-sparse.so: $(BUILD)/$(SPARSE_SONAME)
	ln -sf $(SPARSE_SONAME) $@

$(BUILD)/trowel-sparse: $(SPARSE_TOOL_OBJECTS) $(BUILD)/libtrowel-sparse.a
	$(GCC) $(CFLAGS) $(LDFLAGS) $^ $(SPARSE_LIBS) -o $@
