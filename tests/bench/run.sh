#!/usr/bin/env bash
# run.sh PROGRAM...
#
# Runs every benchmark, then fails if one of them failed or printed a target as missed.
set -uo pipefail

output=$(mktemp)
trap 'rm -f "$output"' EXIT
for program; do
    echo
    "$program" | tee -a "$output" || echo "  $program: FAILED" | tee -a "$output"
done

faults=$(grep -E ': (MISSED|FAILED)$' "$output") || exit 0
printf '\nNot every target was met:\n%s\n' "$faults"
exit 1
