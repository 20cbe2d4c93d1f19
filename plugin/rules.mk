# The plugin: a C core, and a C++ bridge built against the plugin headers of $(GCC).

GCC_PLUGIN_FOLDER := $(shell $(GCC) -print-file-name=plugin)
GCC_MAJOR := $(firstword $(subst ., ,$(shell $(GCC) -dumpversion)))
OBJCOPY ?= objcopy
PRODUCTS += $(PLUGIN)
PACKAGES += gcc-$(GCC_MAJOR)-plugin-dev g++ libgmp-dev

CORE_SOURCES := $(wildcard plugin/ir/*.c plugin/analysis/*.c plugin/lower/*.c plugin/lower/*/*.c plugin/place/*.c)
CORE_OBJECTS := $(CORE_SOURCES:%.c=$(BUILD)/%.o)
BRIDGE_OBJECTS := $(patsubst %.cc,$(BUILD)/%.o,$(wildcard plugin/gcc/*.cc))

# Initialisers that name some fields and leave the rest zero are the core's idiom.
PLUGIN_CORE_FLAGS := -std=gnu11 -Iplugin -Wno-missing-field-initializers
PLUGIN_BRIDGE_FLAGS := -std=gnu++14 -Iplugin -isystem $(GCC_PLUGIN_FOLDER)/include -fno-rtti -fno-exceptions
PLUGIN_OBJECT_FLAGS := -fPIC -fvisibility=hidden -MMD -MP

$(PLUGIN): $(CORE_OBJECTS) $(BRIDGE_OBJECTS)
	$(CXX) -shared $(LDFLAGS) $^ -Wl,--no-as-needed -lgmp -o $@

$(CORE_OBJECTS): $(BUILD)/%.o: %.c | plugin-prerequisites
	@mkdir -p $(@D)
	$(CC) $(WARNINGS) $(PLUGIN_CORE_FLAGS) $(PLUGIN_OBJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

# With weak references, another GCC can load the plugin as far as its version check, which then says what to do.
$(BRIDGE_OBJECTS): $(BUILD)/%.o: %.cc $(wildcard $(GCC_PLUGIN_FOLDER)/include/plugin-version.h) | plugin-prerequisites
	@mkdir -p $(@D)
	$(CXX) $(WARNINGS) $(PLUGIN_BRIDGE_FLAGS) $(PLUGIN_OBJECT_FLAGS) $(CPPFLAGS) $(CXXFLAGS) -c $< -o $@
	$(OBJCOPY) --weaken $@

missing_package = { echo "The plugin needs $(1): run 'make deps', or install the package $(2)." >&2; exit 1; }

.PHONY: plugin-prerequisites
plugin-prerequisites:
	@test -f $(GCC_PLUGIN_FOLDER)/include/gcc-plugin.h || \
	  $(call missing_package,the plugin headers of $(GCC),gcc-$(GCC_MAJOR)-plugin-dev)
	@$(CXX) --version >/dev/null 2>&1 || $(call missing_package,a C++ compiler,g++)
	@$(CC) $(CPPFLAGS) -include gmp.h -E -xc /dev/null >/dev/null 2>&1 || $(call missing_package,GMP,libgmp-dev)

-include $(CORE_OBJECTS:.o=.d) $(BRIDGE_OBJECTS:.o=.d)
