# make test-npm tests the package in Node and Chromium, and make bench-npm measures it.

.PHONY: test-npm bench-npm npm-test-tools
npm-test-tools: npm
	@$(MAKE) $(PARALLEL) $(BUILD)/gridsweepd

test-npm: npm-test-tools viewer-tools
	@$(TEST_ENV) node --test --test-concurrency=1 --test-reporter=spec tests/js/test_*.mjs

bench-npm: npm-test-tools
	@npm ci --prefix tests/js --silent
	@$(TEST_ENV) node tests/js/bench.mjs
