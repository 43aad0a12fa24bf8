#!/usr/bin/env bash
# The sanitizers' builds are there already, and find more than a plain one would.
make test-cluster SANITIZE=address
