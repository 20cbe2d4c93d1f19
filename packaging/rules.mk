# make install, uninstall and dist, with the GNU directory variables.
include packaging/deps.mk

prefix = /usr/local
exec_prefix = $(prefix)
bindir = $(exec_prefix)/bin
libdir = $(exec_prefix)/lib
includedir = $(prefix)/include
datarootdir = $(prefix)/share
docdir = $(datarootdir)/doc/trowel
mandir = $(datarootdir)/man
man1dir = $(mandir)/man1
pkgconfigdir = $(libdir)/pkgconfig
cmakedir = $(libdir)/cmake/Trowel
# In GCC's own folder, $(GCC) -print-file-name=plugin, the plugin also answers to -fplugin=trowel.
plugindir = $(libdir)/trowel

VERSION := $(shell sed -n 's/^.define TROWEL_VERSION "\(.*\)"/\1/p' include/trowel.h)

# The script takes these from its environment, so that no shell reads a folder's name as code.
INSTALL_VARIABLES := DESTDIR prefix bindir libdir includedir docdir man1dir pkgconfigdir cmakedir plugindir \
                     BUILD GCC VERSION WITH_SPARSE SPARSE_SONAME SPARSE_LIBS
$(foreach name,$(INSTALL_VARIABLES),$(eval install uninstall: export TROWEL_$(name) = $$($(name))))

.PHONY: install uninstall dist
install: all
install uninstall:
	@packaging/install $@

DIST_FILES = $(wildcard .ci .clang-* .gitignore *.md LICENSE Makefile demo docs include lib packaging plugin tests)
dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/trowel-$(VERSION).tar.gz --transform 's,^,trowel-$(VERSION)/,S' \
	  --sort=name --owner=0 --group=0 --numeric-owner --exclude=__pycache__ $(DIST_FILES)
