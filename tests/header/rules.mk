TEST_PROGRAMS += tests/header/run
TEST_PACKAGES += clang tcc
