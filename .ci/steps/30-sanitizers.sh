#!/usr/bin/env bash
make test SANITIZE=address
# Only these start threads. ThreadSanitizer needs a fixed address layout on newer kernels.
fixed_layout=(setarch -R)
"${fixed_layout[@]}" true 2>/dev/null || fixed_layout=()
"${fixed_layout[@]}" make test SANITIZE=thread ONLY="tests/store/ tests/e2e/"
