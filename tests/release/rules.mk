# What release 0.1.0 promised. abi.sh does the same for the C library.

run/tests/release/test_released_requests run/tests/release/test_released_settings: $(BUILD)/gridsweepd
