#!/usr/bin/env bash
# The image and the Debian package, each on a bare Debian made from this machine's package sources.
# It needs root, but no Docker engine and no registry. Containers here share the host's network, so
# every daemon is told to listen on loopback.
. tests/deploy/common.sh
. tests/deploy/bare.sh
need bin/buildah:buildah

buildah=(buildah --root "$work/images" --runroot "$work/run" --storage-driver vfs)
run=("${buildah[@]}" run --isolation chroot)

make_base() {
    local archive container
    archive=$(bare_archive "$own_suite")
    container=$("${buildah[@]}" from scratch)
    "${buildah[@]}" add -q "$container" "$archive" / >/dev/null
    "${buildah[@]}" commit -q --rm "$container" localhost/base >/dev/null
}

# The unit's own command, with no more installed than the package depends on.
check_reload() {
    local command
    command=$(sed -n 's/^ExecReload=//p' systemd/gridsweepd.service)
    command=${command//'$$'/'$'}
    "${run[@]}" -e MAINPID="$(daemon_itself)" "$1" -- sh -c "$command"
    await_log reloaded
}

check_package() {
    local container package
    package=$(make -s deb | tail -n 1)
    container=$("${buildah[@]}" from --pull-never localhost/base)
    "${buildah[@]}" copy -q "$container" "$package" /gridsweep.deb >/dev/null
    expect "Setting up gridsweep" "${run[@]}" "$container" -- sh -c \
        'apt-get update -qq && apt-get install -y -q --no-install-recommends /gridsweep.deb'
    start "${run[@]}" "$container" -- gridsweepd --config /etc/gridsweep/gridsweepd.conf \
        --listen 127.0.0.1:0 --maps /usr/share/gridsweep/maps
    expect_demo_sweep
    check_reload "$container"
    stop
    "${run[@]}" "$container" -- sh -c 'dpkg --purge gridsweep >/dev/null && [ ! -e /etc/gridsweep ]'
    dpkg-deb -x "$package" "$work/unpacked"
    expect_example_builds "$(dirname "$work"/unpacked/usr/lib/*/libgridsweep.so)" "$work/unpacked"
}

check_image() {
    local container root
    "${buildah[@]}" bud --format docker --isolation chroot --pull-never -t localhost/gridsweep \
        --build-arg BASE=localhost/base --build-arg CFLAGS="${IMAGE_CFLAGS:--O0}" . \
        >"$work/build.log" 2>&1 || fail "the image did not build: $(tail -n 40 "$work/build.log")"
    expect '65532:65532 [gridsweepd] [CMD gridsweepd --health-check] map[/data:{}]' \
        "${buildah[@]}" inspect --type image --format \
        '{{with .Docker.Config}}{{.User}} {{.Entrypoint}} {{.Healthcheck.Test}} {{.Volumes}}{{end}}' \
        localhost/gridsweep
    container=$("${buildah[@]}" from --pull-never localhost/gridsweep)
    root=$("${buildah[@]}" mount "$container")
    echo "The image holds $(du -sm "$root" | cut -f1) MiB."
    expect 65532 stat -c %u "$root/data"

    refused "anyone who reaches 0.0.0.0:8080" "${run[@]}" "$container" -- gridsweepd --check-config
    expect valid "${run[@]}" -e GRIDSWEEP_ALLOW_ANONYMOUS=1 "$container" -- gridsweepd --check-config

    install -d -o 65532 "$work/data"
    install -D -m 644 <(echo secret) "$work/secrets/gridsweep.token"
    local token=(-H 'Authorization: Bearer secret')
    local serve=("${run[@]}" -e GRIDSWEEP_LISTEN=127.0.0.1:0 -v "$work/data:/data"
        -v "$work/secrets:/run/secrets:ro" "$container" -- gridsweepd)
    start "${serve[@]}"
    refused unauthorized call /v1/maps
    expect_demo_sweep "${token[@]}"
    expect '"durable":true' call /v1/maps/kept -X PUT -d $'.#.\n' "${token[@]}"
    local health=("${run[@]}" -e GRIDSWEEP_LISTEN="$address" "$container" -- gridsweepd --health-check)
    "${health[@]}"
    stop
    refused "cannot reach" "${health[@]}"
    [ -z "$(find "$work/data" ! -uid 65532)" ] || fail "the daemon did not run as its own user"
    start "${serve[@]}"
    expect '"width":3' call /v1/maps/kept "${token[@]}"
    stop
}

# A first process gets no signal that it has not asked for.
check_first_process() {
    if ! unshare --pid --fork true 2>/dev/null; then
        echo "No PID namespace can be made here, so stopping as PID 1 is not checked."
        return
    fi
    start unshare --pid --fork "$PWD/build/gridsweepd" --listen 127.0.0.1:0
    stop
}

make_base
check_package
check_first_process
check_image
