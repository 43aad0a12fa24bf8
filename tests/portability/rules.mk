# For .ci/steps/50-portability.sh.

$(BUILD)/answers: tests/portability/answers.c tests/support/grid.c $(BUILD)/libgridsweep.a
	@$(LINK) $(LANGUAGE) $(WARNINGS) -Itests $^ -lm -o $@
