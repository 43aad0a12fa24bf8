# make soak runs test_soak.c for SOAK_SECONDS at SOAK_RATE requests a second. make test runs a moment
# of it.

SOAK_SECONDS ?= 600
SOAK_RATE ?= 2000

.PHONY: soak
soak:
	@$(MAKE) test ONLY=tests/soak/ TEST_SOAK_SECONDS=$(SOAK_SECONDS) TEST_SOAK_RATE=$(SOAK_RATE)

run/tests/soak/test_soak: $(BUILD)/gridsweepd
