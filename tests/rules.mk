# make test and make lint. Lists that later files add to are expanded once all the rules are read.
.SECONDEXPANSION:

.PHONY: test check
check: test
test: all $$(TEST_PROGRAMS)
	@BUILD='$(BUILD)' GCC='$(GCC)' PLUGIN='$(abspath $(PLUGIN))' tests/run $(TEST_PROGRAMS)

CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy
LINT_PACKAGES += clang-format clang-tidy
LINT_FILES := $(sort $(shell find $(wildcard include plugin lib tests demo docs) -name '*.[ch]' -o -name '*.cc'))
LINT_STAMPS := $(patsubst %,$(BUILD)/lint/%.ok,$(filter-out %.h,$(LINT_FILES)))

# A folder whose files need more flags adds them like this: $(BUILD)/lint/FOLDER/%: LINT_FLAGS += ...
LINT_FLAGS = -Iinclude
$(BUILD)/lint/plugin/%.c.ok: LINT_FLAGS += $(PLUGIN_CORE_FLAGS)
$(BUILD)/lint/tests/unit/%.c.ok: LINT_FLAGS += $(PLUGIN_CORE_FLAGS)
$(BUILD)/lint/plugin/%.cc.ok: LINT_FLAGS += $(PLUGIN_BRIDGE_FLAGS)
$(BUILD)/lint/tests/%.cc.ok: LINT_FLAGS += -std=c++17

.PHONY: lint lint-format lint-tidy lint-warnings
lint: lint-format lint-tidy lint-warnings
lint-format:
	@$(CLANG_FORMAT) --dry-run --Werror $(LINT_FILES)
lint-tidy: $(LINT_STAMPS)
lint-warnings:
	@$(MAKE) --no-print-directory --silent BUILD='$(BUILD)/lint/build' WERROR=-Werror all

$(BUILD)/lint/%.ok: % .clang-tidy $(filter %.h,$(LINT_FILES))
	@mkdir -p $(@D)
	@echo "clang-tidy $<"
	@$(CLANG_TIDY) --quiet $< -- $(LINT_FLAGS) >$@ 2>&1 || { cat $@; exit 1; }
