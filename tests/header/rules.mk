TEST_PROGRAMS += tests/header/run
PACKAGES += clang tcc
