#!/usr/bin/env bash
make test-viewer viewer-types
tests/web/node_modules/.bin/tsc --project .ci/node/tsconfig.web.json
tests/web/node_modules/.bin/tsc --project tests/web
