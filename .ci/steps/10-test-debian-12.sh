#!/usr/bin/env bash
bash tests/deploy/debian.sh bookworm
