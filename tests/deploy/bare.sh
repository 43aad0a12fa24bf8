# shellcheck shell=bash
# Sourced after common.sh: a bare Debian, made from this machine's package sources. It needs root.
need bin/mmdebstrap:mmdebstrap

own_suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)

# bare_archive SUITE: prints the path of its files as a tar archive, which is kept for the next run.
bare_archive() {
    local archive=build/debian-$1.tar sources=/etc/apt/sources.list.d/debian.sources
    [ -f $sources ] || sources=/etc/apt/sources.list
    if [ ! -f "$archive" ]; then
        mkdir -p build
        local adapted=${work:?}/$1.${sources##*.}
        sed "s/$own_suite/$1/g" $sources >"$adapted"
        mmdebstrap --quiet --variant=apt --format=tar --dpkgopt=force-unsafe-io "$1" \
            "$archive.new" "$adapted" >&2 || fail "cannot bootstrap $1"
        mv "$archive.new" "$archive"
    fi
    echo "$archive"
}
