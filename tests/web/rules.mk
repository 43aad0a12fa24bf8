# make test-viewer drives the viewer in headless browsers; make viewer-picture redraws the README's.
# make viewer-types writes the API's types for tsc. CHROMIUM=path and FIREFOX=path name browsers
# that are not `chromium` and `firefox-esr` on the PATH.

VIEWER_NEEDS := bin/node:nodejs bin/npm:npm $(if $(CHROMIUM),,bin/chromium:chromium)

.PHONY: test-viewer viewer-picture viewer-types viewer-tools
viewer-tools:
	@$(PACKAGES) install bin/$(firstword $(CC)):build-essential bin/curl:curl $(NEEDS) $(VIEWER_NEEDS)
	@$(MAKE) $(PARALLEL) $(BUILD)/gridsweepd
	@npm ci --prefix tests/web --silent

test-viewer: viewer-tools
	@$(if $(FIREFOX),,$(PACKAGES) install bin/firefox-esr:firefox-esr)
	@$(TEST_ENV) node --test --test-concurrency=2 --test-reporter=spec tests/web/test_*.mjs

viewer-types: viewer-tools
	@$(TEST_ENV) node tests/web/types.mjs build/viewer/openapi.d.ts

viewer-picture: viewer-tools
	@$(TEST_ENV) node tests/web/picture.mjs docs/viewer.png
