$(BUILD)/lint/tests/plugin/%: LINT_FLAGS += -Itests/harness -Itests/plugin
