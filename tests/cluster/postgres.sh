#!/usr/bin/env bash
# A throw-away PostgreSQL on loopback.
#
#   postgres.sh with COMMAND...   runs the command with TEST_DATABASE set, then removes everything
#   postgres.sh crash | start     for that command: ends the server without warning, or brings it back
set -euo pipefail

programs=$(find /usr/lib/postgresql -maxdepth 2 -name bin | sort -V | tail -n 1)
as_owner=()
[ "$(id -u)" -ne 0 ] || as_owner=(runuser -u postgres --)

run() {
    (cd "$TEST_POSTGRES" && "${as_owner[@]}" "$programs/$1" -D data "${@:2}" >/dev/null)
}

start() {
    run pg_ctl start -l log -o "-h 127.0.0.1 -p $TEST_POSTGRES_PORT -k ''"
}

crash() {
    run pg_ctl stop -m immediate
}

case $1 in
start) start ;;
crash) crash ;;
with)
    TEST_POSTGRES=$(mktemp -d)
    export TEST_POSTGRES TEST_POSTGRES_PORT TEST_DATABASE
    trap 'crash 2>/dev/null || true; rm -rf "$TEST_POSTGRES"' EXIT
    password=secret$RANDOM$RANDOM
    echo "$password" >"$TEST_POSTGRES/password"
    [ "$(id -u)" -ne 0 ] || chown -R postgres "$TEST_POSTGRES"
    run initdb -U gridsweep -A scram-sha-256 --pwfile password --no-sync --no-locale
    # Below the ports that the kernel hands out, so that none of those takes it during a restart.
    for attempt in 1 2 3 4 5; do
        TEST_POSTGRES_PORT=$((20000 + RANDOM % 10000))
        start && break
        [ "$attempt" -lt 5 ]
    done
    TEST_DATABASE=postgresql://gridsweep:$password@127.0.0.1:$TEST_POSTGRES_PORT/postgres
    "${@:2}"
    ;;
esac
