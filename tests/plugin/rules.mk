# The longest program starts first.
TEST_PROGRAMS := tests/plugin/run-cases $(TEST_PROGRAMS) tests/plugin/options tests/plugin/limits
TEST_PACKAGES += python3 time

$(BUILD)/lint/tests/plugin/%: LINT_FLAGS += -Itests/harness -Itests/plugin
