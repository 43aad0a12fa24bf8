#!/usr/bin/env bash
# How this folder was written, by the daemon of commit 58e7c2e. Never write it again with a later one.
#
#   bash tests/cluster/postgres.sh with bash tests/store/released/write.sh OLD_GRIDSWEEPD
set -euo pipefail
daemon=$1
here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

send() {
    curl -fsS -X "$1" "$api/$2" -H 'Content-Type: application/json' ${3:+-d "$3"} >/dev/null
}

edit() {
    send PATCH "$1" "{\"edits\":[$2]}"
}

write_maps() {
    send PUT hills '{"tile_size":[64,32],"origin":[-128,8],"outside":"open",
        "layers":["feet","eyes","keel"],"legend":{"w":["feet","keel"]},
        "rows":["..#...",".w....","....#."],"heights":[[0,0,2,0,0,0],[0,-1.5,0,0,0,0],[0,0,0,0,3,0.25]],
        "obstacles":[{"id":"hut","rect":[3,0,2,2]},{"id":"fog","rect":[4,1,2,2],"blocks":["eyes"]}]}'
    send PUT 'hills-clone?clone_of=hills&durable=true'
    edit hills-clone '{"op":"fill","rect":[0,2,3,1],"blocks":["keel"],"height":7}'
    edit hills-clone '{"op":"place","id":"hut","rect":[0,0,1,2]},{"op":"remove","id":"fog"}'

    for cover in smoke:sight rubble:ground; do
        name=${cover%:*}
        send PUT "$name" '{"rows":[".......",".......","......."]}'
        edit "$name" '{"op":"place","id":"house","rect":[2,0,3,3]}'
        edit "$name" "{\"op\":\"place\",\"id\":\"$name\",\"rect\":[3,1,1,1],\"blocks\":[\"${cover#*:}\"]}"
        edit "$name" '{"op":"remove","id":"house"}'
    done

    # Wider than one block of tiles, and with enough edits that its log is compacted.
    row=$(printf '.%.0s' {1..70})
    send PUT compacted "{\"rows\":[\"$row\",\"$row\"]}"
    tiles=$(printf '[66,1],%.0s' {1..5000})
    for height in 1 2 3 4 5; do
        [ "$height" -lt 5 ] || tiles=
        edit compacted "{\"op\":\"fill\",\"height\":$height,\"tiles\":[${tiles}[$height,0]]},
            {\"op\":\"place\",\"id\":\"wall-$height\",\"rect\":[$((60 + height)),0,2,1]}"
    done

    send PUT deleted '{"rows":["#."]}'
    edit deleted '{"op":"fill","rect":[0,0,1,1],"blocks":[]}'
    send DELETE deleted
    send PUT 'match?clone_of=hills'
    edit from-file '{"op":"place","id":"tower","rect":[0,0,1,1]}'
}

# One line for each answer: the target, a space, and the body.
write_answers() {
    for name in compacted from-file hills hills-clone rubble smoke; do
        echo "/v1/maps/$name/export $(curl -fsS "$api/$name/export" | tr -d '\n')"
        echo "/v1/maps/$name $(curl -fsS "$api/$name" | sed 's/"blocked":{[^}]*},//')"
    done
}

run() {
    "$daemon" --listen 127.0.0.1:0 --maps "$here/maps" "${@:2}" 2>"$scratch/log" &
    sleep 1
    api=http://$(sed -n 's/.*listening on \([0-9.:]*\).*/\1/p' "$scratch/log")/v1/maps
    write_maps
    write_answers >"$here/$1"
    kill $!
    wait $!
}

mkdir -p "$here/maps"
printf '..#\n~..\n' >"$here/maps/from-file.txt"
run sqlite-answers.txt --data-dir "$scratch/data"
cp "$scratch/data/gridsweep.db" "$here"
sqlite3 "$here/gridsweep.db" VACUUM # drops the free pages that compaction left
run postgres-answers.txt --database "$TEST_DATABASE"
pg_dump --no-owner --inserts "$TEST_DATABASE" | grep -v '^[\]' >"$here/postgres.sql"
