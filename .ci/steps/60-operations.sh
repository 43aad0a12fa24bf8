#!/usr/bin/env bash
make -j"$(nproc)" all
for check in descriptions systemd install containers; do
    echo "--- $check"
    bash "tests/deploy/$check.sh"
done
make soak SOAK_SECONDS=20
