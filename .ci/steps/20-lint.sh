#!/usr/bin/env bash
# Apart, as other steps are building meanwhile.
make lint BUILD=build/lint
