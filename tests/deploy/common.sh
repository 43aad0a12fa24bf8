# shellcheck shell=bash
# Sourced by each check here, from the top of the repository.
set -euo pipefail

work=$(mktemp -d)
daemon_pid=
clean_up() {
    [ -z "$daemon_pid" ] || { signal TERM 2>/dev/null && wait "$daemon_pid"; } || true
    rm -rf "$work"
}
trap clean_up EXIT

need() {
    sh config/build/packages.sh install bin/curl:curl bin/pgrep:procps "$@"
}

fail() {
    echo "$0: $*" >&2
    exit 1
}

# expect TEXT COMMAND...: the command succeeds and prints TEXT among its output.
expect() {
    local output
    output=$("${@:2}" 2>&1) || fail "'${*:2}' failed: $output"
    [[ $output == *"$1"* ]] || fail "'${*:2}' did not print '$1': $output"
}

# refused TEXT COMMAND...: the same for a command that fails.
refused() {
    local output
    ! output=$("${@:2}" 2>&1) || fail "'${*:2}' succeeded: $output"
    [[ $output == *"$1"* ]] || fail "'${*:2}' did not print '$1': $output"
}

# start COMMAND...: runs a daemon from outside the checkout, and sets address once it listens.
start() {
    : >"$work/log"
    (cd "$work" && exec "$@") >>"$work/log" 2>&1 &
    daemon_pid=$!
    for _ in $(seq "${START_SECONDS:-60}0"); do
        address=$(sed -n 's/.*listening on \([^ ]*\).*/\1/p' "$work/log")
        [ -z "$address" ] || return 0
        kill -0 "$daemon_pid" 2>/dev/null || break
        sleep 0.1
    done
    fail "the daemon did not start: $(tail -n 60 "$work/log")"
}

await_log() {
    for _ in {1..300}; do
        ! grep -qF "$1" "$work/log" || return 0
        sleep 0.1
    done
    fail "the daemon did not log '$1': $(cat "$work/log")"
}

# Prints the id of the daemon, which may be the innermost child of what was started.
daemon_itself() {
    local pid=$daemon_pid child
    while child=$(pgrep -P "$pid" | head -n 1) && [ -n "$child" ]; do
        pid=$child
    done
    echo "$pid"
}

signal() {
    kill "-$1" "$(daemon_itself)"
}

stop() {
    signal TERM
    wait "$daemon_pid" || fail "the daemon stopped with status $?: $(cat "$work/log")"
    daemon_pid=
}

# call PATH [CURL-OPTION]...
call() {
    curl -sS --noproxy '*' --fail-with-body --max-time 30 "http://$address$1" "${@:2}"
}

expect_demo_sweep() {
    expect '"tile":[12,14]' call '/v1/maps/demo/sweep?from=500,200&to=900,500' "$@"
}

# expect_example_builds LIBDIR [SYSROOT]
expect_example_builds() {
    local flags
    read -ra flags < <(PKG_CONFIG_LIBDIR=$1/pkgconfig PKG_CONFIG_SYSROOT_DIR=${2:-} \
        PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1 \
        pkg-config --cflags --libs gridsweep)
    cp docs/examples/first_sweep.c "$work"
    (cd "$work" && cc -std=c11 -Wall -Wextra -Werror first_sweep.c "${flags[@]}" -o example)
    expect libgridsweep.so.0 readelf -d "$work/example"
    expect 'blocked by tile 1,0 at t = 0.25' env LD_LIBRARY_PATH="$1" "$work/example"
}
