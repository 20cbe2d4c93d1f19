# make deps. With `lint` or `bench` on the same command line it also installs what those need.

PACKAGES += gcc g++ libc6-dev
WANTED_PACKAGES = $(PACKAGES) $(if $(filter lint,$(GOALS)),$(LINT_PACKAGES)) $(if $(filter bench,$(GOALS)),$(BENCH_PACKAGES))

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
	@command -v $(firstword $(GCC)) >/dev/null || packaging/install-missing gcc
	@$(MAKE) --no-print-directory missing-packages GOALS='$(MAKECMDGOALS)'
	@mkdir -p $(@D) && touch $@
endif
