# Each tests/*/test_*.c is one Check program. It is linked with every other C file under tests/,
# apart from the folders that build programs of their own. ONLY='a b' selects by parts of paths.
# SAMPLE=1 shortens the long tests, as sanitizers do.

TEST_NEEDS := check:check
TEST_SOURCES := $(filter-out tests/bench/% tests/fuzz/% tests/cluster/% tests/portability/%,$(call sources,tests))
TEST_MAINS := $(foreach file,$(TEST_SOURCES),$(if $(findstring /test_,$(file)),$(file)))
chosen = $(sort $(foreach part,$(or $(ONLY),/),$(foreach path,$(1),$(if $(findstring $(part),$(path)),$(path)))))
TEST_RUNS := $(patsubst %.c,run/%,$(call chosen,$(TEST_MAINS)))
TEST_CFLAGS = -Itests $(DEPENDENCY_CFLAGS) $(shell $(PKG_CONFIG) --cflags check) -pthread
TEST_LIBS = $(shell $(PKG_CONFIG) --libs $(call modules,$(TEST_NEEDS))) $(LIBS)
TEST_ARCHIVES := $(BUILD)/libtesting.a $(BUILD)/libservice.a $(BUILD)/libgridsweep.a
TEST_ENV = TEST_DAEMON=$(BUILD)/gridsweepd TEST_MAPS=$(MAPS) TEST_SAMPLE=$(or $(SAMPLE),$(SANITIZE))

.PHONY: test run-tests
test:
	@$(PACKAGES) install bin/$(firstword $(CC)):build-essential $(NEEDS) $(TEST_NEEDS)
	@$(MAKE) $(PARALLEL) --output-sync CHECKED=1 run-tests

run-tests: $(TEST_RUNS)

run/tests/%: $(BUILD)/tests/%
	@$(TEST_ENV) $<

$(filter run/tests/e2e/%,$(TEST_RUNS)): $(BUILD)/gridsweepd

$(BUILD)/tests/%.o: tests/%.c
	@mkdir -p $(@D) && echo "CC $<"
	@$(COMPILE) $(TEST_CFLAGS) -c $< -o $@

$(BUILD)/libtesting.a: $(call objects,$(filter-out $(TEST_MAINS),$(TEST_SOURCES)))

$(patsubst %.c,$(BUILD)/%,$(TEST_MAINS)): %: %.o $(TEST_ARCHIVES)
	@$(LINK) $^ $(TEST_LIBS) -o $@
