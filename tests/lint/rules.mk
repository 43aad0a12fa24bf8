# make lint checks layout, C and shell; make format rewrites the layout. FILES=... narrows both.

LINT_NEEDS := bin/clang-format:clang-format bin/clang-tidy:clang-tidy bin/shellcheck:shellcheck
FILES ?= $(sort $(shell find src include tests $(wildcard docs) -name '*.[ch]' -not -path '*/node_modules/*'))
TIDY_RUNS = $(addprefix tidy/,$(filter %.c,$(FILES)))
# The analyzer spends all of its budget on each function with loops. Its own, 225000, takes four
# times as long.
ANALYZER_NODES ?= 50000

.PHONY: lint format run-tidy
lint:
	@$(PACKAGES) install $(LINT_NEEDS) $(NEEDS) $(TEST_NEEDS) libtcod:libtcod-dev
	@clang-format --dry-run --Werror $(FILES)
	@shellcheck .ci/run $(shell find .ci config tests docs -name '*.sh' -not -path '*/node_modules/*')
	@$(MAKE) $(PARALLEL) --keep-going --output-sync run-tidy
	@echo "lint passed"

format:
	@clang-format -i $(FILES)

run-tidy: $(TIDY_RUNS)
$(TIDY_RUNS): $(GENERATED)

tidy/%:
	@clang-tidy --quiet $* -- $(LANGUAGE) -DGS_CHECKED $(WARNINGS) $(TEST_CFLAGS) -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)
