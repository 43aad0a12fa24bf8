#!/usr/bin/env bash
# The units are valid and confined, and their filter allows each system call that the daemon makes.
. tests/deploy/common.sh
need bin/systemd-analyze:systemd bin/strace:strace bin/openssl:openssl

make -s -j"$(nproc)" install PREFIX="$work/prefix" >/dev/null
units=$work/prefix/lib/systemd/system
systemd-analyze verify --man=no --recursive-errors=no "$units"/gridsweepd.{service,socket}
systemd-analyze security --offline=true --threshold=20 "$units/gridsweepd.service" | tail -n 1

expand() {
    for name; do
        if [[ $name == @* ]]; then
            # shellcheck disable=SC2046 # One name a word.
            expand $(systemd-analyze syscall-filter "$name" | sed '1d; /#/d')
        else
            echo "$name"
        fi
    done
}

declare -A allowed
while read -ra names; do
    verdict=yes
    [[ ${names[0]} != '~'* ]] || verdict=
    for name in $(expand "${names[@]#'~'}"); do
        allowed[$name]=$verdict
    done
done < <(sed -n 's/^SystemCallFilter=//p' systemd/gridsweepd.service)

mkdir "$work/credentials"
echo secret >"$work/credentials/gridsweep.token"
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost \
    -keyout "$work/credentials/gridsweep.tls-key" -out "$work/credentials/gridsweep.tls-cert" 2>/dev/null
start env CREDENTIALS_DIRECTORY="$work/credentials" STATE_DIRECTORY="$work/state" \
    strace -f -qq -o "$work/calls" "$work/prefix/bin/gridsweepd" --listen 127.0.0.1:0 \
    --maps "$PWD/config/maps" --access-log
secure() {
    curl -sS --noproxy '*' --fail-with-body --cacert "$work/credentials/gridsweep.tls-cert" \
        -H 'Authorization: Bearer secret' "https://localhost:${address#*:}$1" "${@:2}"
}
expect '"durable":true' secure /v1/maps/m -X PUT -d '{"rows": [".#.", "..."]}'
expect found secure '/v1/maps/m/path?from_tile=0,0&to_tile=2,0'
expect gridsweep_maps secure /metrics
signal HUP
secure /v1/maps/m -X DELETE
stop

mapfile -t made < <(sed -n 's/^[0-9]* *\([a-z0-9_]*\)(.*/\1/p' "$work/calls" | sort -u)
[[ ${made[*]} == *accept4* ]] || fail "strace saw nothing"
for name in "${made[@]}"; do
    # SQLite makes this call only as root, which the unit never is.
    [ -n "${allowed[$name]:-}" ] || [ "$name" = fchown ] || fail "the unit's filter forbids $name"
done
