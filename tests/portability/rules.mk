# For .ci/steps/50-portability.sh.

$(BUILD)/answers: $(wildcard tests/portability/*.c) tests/support/grid.c $(BUILD)/libgridsweep.a
	@$(LINK) $(LANGUAGE) $(WARNINGS) -Itests $^ -lm -o $@
