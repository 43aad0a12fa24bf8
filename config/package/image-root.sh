#!/bin/sh
# image-root.sh DAEMON ROOT
#
# Gathers the container image's files under ROOT: the daemon, the libraries that it loads, and for
# each of those its licence and the package record that vulnerability scanners read.
set -eu

daemon=$1 root=$2
user=65532

install -D -s "$daemon" "$root/usr/bin/gridsweepd"
install -D -m 644 -t "$root/usr/share/gridsweep/maps" config/maps/*
mkdir -p "$root/etc" "$root/data" "$root/var/lib/dpkg/status.d"
mkdir -m 1777 "$root/tmp"
chown $user:$user "$root/data"
echo "gridsweep:x:$user:$user::/data:/sbin/nologin" >"$root/etc/passwd"
echo "gridsweep:x:$user:" >"$root/etc/group"
echo "hosts: files dns" >"$root/etc/nsswitch.conf"
cp -L /etc/os-release "$root/etc/"
cp -R --parents /usr/share/common-licenses "$root"

ldd "$daemon" | grep -o '/[^ ]*' | while read -r library; do
    cp -L --parents "$library" "$root"
    file=$(basename "$(realpath "$library")")
    package=$(dpkg-query -S "*/$file" | sed -n '/^diversion/d; s/[:,].*//p' | head -n 1)
    dpkg-query -s "$package" >"$root/var/lib/dpkg/status.d/$package"
    install -D -m 644 -t "$root/usr/share/doc/$package" "/usr/share/doc/$package/copyright"
done
