#!/usr/bin/env bash
# The package's tests and types. Then, where only its tarball is installed, its README's example
# and the game loop.
. tests/deploy/common.sh
make test-npm
tests/web/node_modules/.bin/tsc --project tests/js --typeRoots tests/web/node_modules/@types

export GRIDSWEEP_TOKEN=a-token-for-the-examples
echo "$GRIDSWEEP_TOKEN" >"$work/token"
start "$PWD/build/gridsweepd" --token-file token --listen 127.0.0.1:0 --maps "$PWD/config/maps"
export GRIDSWEEP_URL=http://$address
mkdir "$work/game"
npm install --silent --prefix "$work/game" "$PWD"/build/gridsweep-*.tgz
# shellcheck disable=SC2016 # These are Markdown's backticks.
sed -n '/^```js$/,/^```$/{/^```/!p}' "$work/game/node_modules/gridsweep/README.md" >"$work/game/example.mjs"
expect 'found true true' node "$work/game/example.mjs"

# Both game loops play one skirmish, so they must print the same. Red wins it and reaches the keep, and
# the tower outlives the loss of the match.
need bin/python3:python3
cp docs/examples/game_loop.mjs "$work/game"
node "$work/game/game_loop.mjs" | tee "$work/node"
python3 docs/examples/game_loop.py | diff "$work/node" -
grep -q '^tick 120: [1-9][0-9]* red, 0 blue, [1-9][0-9]* arrived' "$work/node"
grep -q '^buildings: 3$' "$work/node"
stop
