TEST_PROGRAMS += tests/dot/run
