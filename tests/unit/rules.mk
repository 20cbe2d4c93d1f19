# CUnit tests of the plugin's core, with no compiler around it. Arguments pick tests by the start of their names.

UNIT_PROGRAM := $(BUILD)/tests/unit/core
UNIT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/*.c))
TEST_PROGRAMS += $(UNIT_PROGRAM)
TEST_PACKAGES += libcunit1-dev

$(UNIT_PROGRAM): $(UNIT_OBJECTS) $(CORE_OBJECTS)
	$(CC) $(LDFLAGS) $^ -lcunit -lgmp -o $@

$(UNIT_OBJECTS): $(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(WARNINGS) $(PLUGIN_CORE_FLAGS) -MMD -MP $(CPPFLAGS) $(CFLAGS) -c $< -o $@

-include $(UNIT_OBJECTS:.o=.d)
