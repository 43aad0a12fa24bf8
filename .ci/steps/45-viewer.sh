#!/usr/bin/env bash
make test-viewer
tests/web/node_modules/.bin/tsc --project tests/web
