#!/usr/bin/env bash
# The tutorial's commands, run in one shell, print the text that stands after them.
. tests/deploy/common.sh
need bin/jq:jq

blocks() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" docs/tutorial.md
}

make -s -j"$(nproc)" build/gridsweepd
start "$PWD/build/gridsweepd" --listen 127.0.0.1:0 --maps "$PWD/config/maps" --data-dir data
blocks sh | sed "s/127.0.0.1:8080/$address/" | no_proxy='*' bash -euo pipefail >"$work/printed"
blocks text | diff - "$work/printed"
stop
