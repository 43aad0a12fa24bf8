# make fuzz runs one libFuzzer target for each folder of tests/fuzz/corpus, in turn, for
# FUZZ_SECONDS each; ONLY selects by name. An input that does harm is saved in that folder, where
# make test replays it. Other inputs worth keeping gather under build/fuzz/grown.

FUZZ_NEEDS := bin/clang:clang deb/libclang-rt-dev:libclang-rt-dev
FUZZ_SECONDS ?= 60
FUZZ_TARGETS := $(notdir $(call chosen,$(wildcard tests/fuzz/corpus/*)))
FUZZ_BUILD := build/fuzz

.PHONY: fuzz
fuzz:
	@$(PACKAGES) install $(FUZZ_NEEDS) $(NEEDS) $(TEST_NEEDS)
	@$(MAKE) $(PARALLEL) CC=clang SANITIZE=address BUILD=$(FUZZ_BUILD) \
		CFLAGS='-g -fsanitize=fuzzer-no-link' $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/fuzzers/%)
	@for target in $(FUZZ_TARGETS); do \
		echo "Fuzzing $$target" && mkdir -p $(FUZZ_BUILD)/grown/$$target && \
		$(FUZZ_BUILD)/fuzzers/$$target -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=30 \
			-verbosity=0 -print_funcs=0 -print_final_stats=1 -artifact_prefix=tests/fuzz/corpus/$$target/ \
			$(FUZZ_BUILD)/grown/$$target tests/fuzz/corpus/$$target || exit 1; \
	done

$(BUILD)/fuzzers/%: $(BUILD)/tests/fuzz/fuzz_reader.o $(BUILD)/tests/format/any_file.o \
		$(BUILD)/libservice.a $(BUILD)/libgridsweep.a
	@mkdir -p $(@D) && $(LINK) -fsanitize=fuzzer $^ $(LIBS) -o $@

$(BUILD)/fuzzers/api: $(BUILD)/tests/fuzz/fuzz_api.o $(BUILD)/tests/format/any_request.o \
		$(BUILD)/libservice.a $(BUILD)/libgridsweep.a
	@mkdir -p $(@D) && $(LINK) -fsanitize=fuzzer $^ $(LIBS) -o $@
