# Trowel. Each folder's rules.mk adds its targets to the lists below.
#   make            the plugin, the sparse library and its tool
#   make deps       installs the Debian packages that are missing
#   make demo, test, lint, bench, fuzz, install, dist

BUILD ?= build
# The compiler that the plugin is for. CC and CXX build the plugin itself.
GCC ?= gcc
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
# `make lint` sets WERROR; a user's build never has it.
WARNINGS = -Wall -Wextra $(WERROR)

PLUGIN := $(BUILD)/trowel.so
HEADERS := $(wildcard include/*.h include/trowel/*.h)

# What plain `make` builds.
PRODUCTS :=
# Programs that print one `ok NAME` or `not ok NAME` line a test; `make test` runs them from this folder.
TEST_PROGRAMS :=
# Debian packages that `make deps` installs: always, and beside the goals test, lint and bench.
PACKAGES :=
TEST_PACKAGES :=
LINT_PACKAGES :=
BENCH_PACKAGES :=

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
include $(sort $(wildcard */rules.mk */*/rules.mk */*/*/rules.mk))

.PHONY: all clean
all: $(PRODUCTS)

clean:
	rm -rf $(BUILD)
