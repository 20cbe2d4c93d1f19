# make deps. With `lint` or `bench` on the same command line it also installs what those need. With only `all`,
# `install` or `demo` there, it leaves out what only the tests need.

PACKAGES += gcc g++ libc6-dev
IS_ONLY_A_BUILD = $(if $(filter-out deps all install demo,$(GOALS)),,$(filter-out deps,$(GOALS)))
WANTED_PACKAGES = $(PACKAGES) g++-$(GCC_MAJOR) $(if $(IS_ONLY_A_BUILD),,$(TEST_PACKAGES)) \
                  $(if $(filter lint,$(GOALS)),$(LINT_PACKAGES)) $(if $(filter bench,$(GOALS)),$(BENCH_PACKAGES))

.PHONY: deps missing-packages
deps:
	@:
missing-packages:
	@packaging/install-missing $(sort $(WANTED_PACKAGES))

# The rules ask the compiler questions while they are read, so the packages must come before that. Remaking an
# included file does it: make installs, then starts again. The compiler is first, since its version names a package.
IS_DRY_RUN := $(findstring n,$(firstword -$(MAKEFLAGS)))
ifeq ($(filter deps,$(MAKECMDGOALS))$(MAKE_RESTARTS)$(IS_DRY_RUN),deps)
include $(BUILD)/deps.mk
.PHONY: deps-are-stale
$(BUILD)/deps.mk: deps-are-stale
	@command -v $(firstword $(GCC)) >/dev/null || packaging/install-missing $(or $(filter gcc-%,$(GCC)),gcc)
	@$(MAKE) --no-print-directory missing-packages GOALS='$(MAKECMDGOALS)'
	@mkdir -p $(@D) && touch $@
endif
