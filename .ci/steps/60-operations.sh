#!/usr/bin/env bash
make -j"$(nproc)" all
for check in tutorial descriptions systemd install containers; do
    echo "--- $check"
    bash "tests/deploy/$check.sh"
done
make soak SOAK_SECONDS=20
