#!/usr/bin/env bash
# Both game loops play one match, so they must print the same.
sh config/build/packages.sh install bin/node:nodejs bin/python3:python3
make -j"$(nproc)" build/gridsweepd

scratch=$(mktemp -d)
export GRIDSWEEP_TOKEN=a-token-for-the-examples
echo "$GRIDSWEEP_TOKEN" >"$scratch/token"
GRIDSWEEP_TOKEN_FILE=$scratch/token build/gridsweepd --listen 127.0.0.1:0 >"$scratch/log" 2>&1 &
daemon=$!
trap 'kill "$daemon"; rm -rf "$scratch"' EXIT
for _ in $(seq 100); do
    sleep 0.1
    address=$(sed -n 's/.*listening on \([0-9.:]*\).*/\1/p' "$scratch/log")
    [ -z "$address" ] || break
done
export GRIDSWEEP_URL=http://${address:?the daemon did not start: $(cat "$scratch/log")}

node docs/examples/game_loop.mjs | tee "$scratch/node"
python3 docs/examples/game_loop.py | diff "$scratch/node" -
[ "$(grep -c 'rebuilding' "$scratch/node")" = 2 ]
# The tower outlives the rebuilding, and still stops the unit that walks straight at it.
grep -q '^tick 60: red at [0-9,]* 214,' "$scratch/node"
