#!/usr/bin/env bash
# The package's tests and types. Then, where only its tarball is installed, its README's example.
. tests/deploy/common.sh
make test-npm
tests/web/node_modules/.bin/tsc --project tests/js --typeRoots tests/web/node_modules/@types

start "$PWD/build/gridsweepd" --listen 127.0.0.1:0 --maps "$PWD/config/maps"
export GRIDSWEEP_URL=http://$address
mkdir "$work/game"
npm install --silent --prefix "$work/game" "$PWD"/build/gridsweep-*.tgz
# shellcheck disable=SC2016 # These are Markdown's backticks.
sed -n '/^```js$/,/^```$/{/^```/!p}' "$work/game/node_modules/gridsweep/README.md" >"$work/game/example.mjs"
expect 'found true true' node "$work/game/example.mjs"
stop
