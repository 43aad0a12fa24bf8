#!/usr/bin/env bash
# debian.sh SUITE [MAKE-VARIABLE]...
#
# The README's two commands on a bare Debian that has only make added. The variables go to
# `make test`. On a suite other than this machine's it also tries the package, and this machine's
# binary with that suite's libraries. ROOT=dir keeps the system there for the next run.
. tests/deploy/common.sh
. tests/deploy/bare.sh

suite=$1
root=${ROOT:-$work/root}
# What this machine's own suite builds serves the later steps of CI too.
output=$PWD/build
[ "$suite" = "$own_suite" ] || output=$PWD/build/$suite
real_maps=${MAPS:+$(realpath "$MAPS")}

# The mounts are private and end with the command, so removing the root cannot reach through them.
# shellcheck disable=SC2016 # The inner shell expands these.
inside=(unshare --mount sh -ec '
    root=$1 checkout=$2 output=$3 maps=$4
    shift 4
    for folder in dev proc sys; do mount --rbind /$folder "$root/$folder"; done
    mount --bind "$checkout" "$root/src"
    mount --bind "$output" "$root/src/build"
    [ -z "$maps" ] || mount --bind -o ro "$maps" "$root/maps"
    exec chroot "$root" env -i -C /src PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root WERROR=1 \
        ${CFLAGS:+"CFLAGS=$CFLAGS"} ${http_proxy:+"http_proxy=$http_proxy"} "$@"
' inside "$root" "$PWD" "$output" "$real_maps")

unpack() {
    mkdir -p "$root" "$output"
    [ ! -d "$root/src" ] || return 0
    local archive
    archive=$(bare_archive "$suite")
    tar -xf "$archive" -C "$root" --exclude './dev/*'
    mkdir "$root/src" "$root/maps"
    cp -L /etc/resolv.conf /etc/hosts "$root/etc/"
    "${inside[@]}" sh -c 'apt-get update -qq && apt-get install -y -qq make' >"$work/apt" 2>&1 ||
        fail "cannot install make: $(cat "$work/apt")"
}

# A StarCraft map, or pillars on a map of its size.
write_map() {
    if [ -n "$real_maps" ]; then
        cat "$real_maps/movingai/BigGameHunters.map"
        return
    fi
    awk 'BEGIN {
        print "type octile\nheight 512\nwidth 512\nmap"
        for (y = 0; y < 512; y++)
            for (x = 0; x < 512; x++)
                printf "%s%s", (x % 37 < 9 && y % 29 < 7 ? "@" : "."), (x == 511 ? "\n" : "")
    }'
}

write_rays() {
    awk 'BEGIN {
        printf "{\"rays\":["
        for (i = 0; i < 2000; i++) {
            x = 40.25 + i * 97 % 431; y = 40.5 + i * 61 % 421
            printf "%s[%g,%g,%g,%g]", (i ? "," : ""), x, y, x + i % 71 - 35, y + i % 67 - 33
        }
        print "]}"
    }'
}

# cast_rays SIMD: the daemon is on that processor path. Prints its answers on the large map.
cast_rays() {
    expect "simd=\"$1" call /metrics
    expect '"width":512' call /v1/maps/large -T "$work/large.map"
    call '/v1/maps/large/rays?hits=true' --data-binary "@$work/rays.json" | sed 's/"version":[0-9]*//'
}

check_make_run() {
    local vector=avx
    grep -qw avx2 /proc/cpuinfo || vector=scalar
    [ $vector = avx ] || echo "This processor has no AVX2, so the vector path is not checked."
    write_map >"$work/large.map"
    write_rays >"$work/rays.json"

    START_SECONDS=1200 start "${inside[@]}" make run LISTEN=127.0.0.1:0 DATA_DIR=/tmp/data
    expect_demo_sweep --get
    cast_rays $vector >"$work/vector"
    expect '"status":"found"' call '/v1/maps/demo/path?from=500,200&to=900,500&radius=12'
    grep 'listening on' "$work/log"
    stop

    start "${inside[@]}" build/gridsweepd --listen 127.0.0.1:0 --simd scalar
    cast_rays scalar >"$work/scalar"
    stop
    expect true,false cat "$work/vector"
    cmp "$work/vector" "$work/scalar"
}

check_package() {
    local package
    package=$("${inside[@]}" make -s deb | tail -n 1)
    expect "Setting up gridsweep" "${inside[@]}" apt-get install -y -q --reinstall "./$package"
    start "${inside[@]}" gridsweepd --config /etc/gridsweep/gridsweepd.conf --listen 127.0.0.1:0 \
        --maps /usr/share/gridsweep/maps
    expect_demo_sweep --get
    stop
}

# As after an upgrade of the system, which keeps only those old libraries that have no successor.
check_upgraded_libraries() {
    make -s -j"$(nproc)" build/gridsweepd
    install -D -t "$root/opt/old" build/gridsweepd
    local library test
    for library in $("${inside[@]}" ldd /opt/old/gridsweepd | awk '/not found/ { print $1 }'); do
        [[ $library != libmicrohttpd* ]] || fail "$suite has no $library to try"
        cp -L "$(ldd build/gridsweepd | awk -v name="$library" '$1 == name { print $3 }')" "$root/opt/old/"
    done
    for test in protocol headers handshakes access; do
        "${inside[@]}" LD_LIBRARY_PATH=/opt/old TEST_DAEMON=/opt/old/gridsweepd \
            "build/checked/tests/e2e/test_$test"
    done
}

unpack
echo "--- $suite: make run, at ${SECONDS}s"
check_make_run
echo "--- $suite: make test, at ${SECONDS}s"
"${inside[@]}" make test ${real_maps:+MAPS=/maps} "${@:2}"
if [ "$suite" != "$own_suite" ]; then
    echo "--- $suite: the package, and the binary of $own_suite, at ${SECONDS}s"
    check_package
    check_upgraded_libraries
fi
