# These start the daemon.
$(filter run/tests/store/%,$(TEST_RUNS)): $(BUILD)/gridsweepd
