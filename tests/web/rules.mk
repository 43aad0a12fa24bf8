# make test-viewer drives the viewer in headless Chromium; make viewer-picture redraws the README's.
# CHROMIUM=path names a browser that is not `chromium` on the PATH.

VIEWER_NEEDS := bin/node:nodejs bin/npm:npm $(if $(CHROMIUM),,bin/chromium:chromium)

.PHONY: test-viewer viewer-picture viewer-tools
viewer-tools:
	@$(PACKAGES) install bin/$(firstword $(CC)):build-essential bin/curl:curl $(NEEDS) $(VIEWER_NEEDS)
	@$(MAKE) $(PARALLEL) $(BUILD)/gridsweepd
	@npm ci --prefix tests/web --silent

test-viewer: viewer-tools
	@$(TEST_ENV) node --test --test-concurrency=1 --test-reporter=spec tests/web/test_*.mjs

viewer-picture: viewer-tools
	@$(TEST_ENV) node tests/web/picture.mjs docs/viewer.png
