#!/usr/bin/env bash
# A fresh clone installs, works with its source gone, and uninstalls. The source archive matches it.
. tests/deploy/common.sh
need bin/git:git bin/groff:groff-base

prefix=$work/prefix
git clone -q . "$work/clone"
# Unoptimised, as only the rules are on trial.
make -s -C "$work/clone" -j"$(nproc)" install dist PREFIX="$prefix" CFLAGS=-O0 >/dev/null
diff <(git ls-tree -r --name-only HEAD | sort) \
    <(tar -tzf "$work"/clone/build/gridsweep-*.tar.gz | sed '/\/$/d; s|[^/]*/||' | sort)
mv "$work/clone" "$work/moved"

config=$prefix/etc/gridsweep/gridsweepd.conf
start "$prefix/bin/gridsweepd" --config "$config" --listen 127.0.0.1:0 \
    --maps "$prefix/share/gridsweep/maps"
expect_demo_sweep --get
stop
expect_example_builds "$prefix/lib"
expect "ExecStart=$prefix/bin/gridsweepd --config $config" cat "$prefix"/lib/systemd/system/*.service
expect --token-file groff -man -Tascii -P-cbou "$prefix/share/man/man8/gridsweepd.8"
[ -z "$(groff -man -ww -z "$prefix/share/man/man8/gridsweepd.8" 2>&1)" ] || fail "faulty roff"

echo "threads = 3" >>"$config"
make -s -C "$work/moved" install PREFIX="$prefix" CFLAGS=-O0 >/dev/null
make -s -C "$work/moved" uninstall PREFIX="$prefix"
expect "threads = 3" cat "$config"
[ "$(find "$prefix" ! -type d)" = "$config" ] || fail "uninstall left $(find "$prefix" ! -type d)"
