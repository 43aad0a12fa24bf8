#!/bin/sh
# deb.sh ROOT VERSION FOLDER
#
# Packs the files installed under ROOT, which ends in debian/gridsweep as dpkg's tools expect.
set -eu
umask 022

root=$1 version=$2 folder=$3
here=$(dirname "$0")
architecture=$(dpkg --print-architecture)
control=$root/DEBIAN

strip --strip-unneeded "$root/usr/bin/gridsweepd" "$root"/usr/lib/*/libgridsweep.so.*
strip --strip-debug "$root"/usr/lib/*/libgridsweep.a
gzip -9n "$root/usr/share/man/man8/gridsweepd.8"
mkdir -p "$control" "$root/usr/share/doc/gridsweep"
cp -R docs "$root/usr/share/doc/gridsweep/"
[ ! -f README.md ] || cp README.md "$root/usr/share/doc/gridsweep/"
chmod -R u=rwX,go=rX "$root"

: >"$root/../control"
depends=$(cd "$root/../.." && dpkg-shlibdeps -O debian/gridsweep/usr/bin/gridsweepd)
cat >"$control/control" <<END
Package: gridsweep
Version: $version
Architecture: $architecture
Maintainer: ${DEB_MAINTAINER:-The gridsweep project}
Installed-Size: $(du -sk "$root" | cut -f1)
Depends: ${depends#*=}
Section: games
Priority: optional
Description: line of sight, collision and paths on tile maps
 The HTTP daemon gridsweepd, and the C library libgridsweep with its headers.
END
echo /etc/gridsweep/gridsweepd.conf >"$control/conffiles"
echo "activate-noawait ldconfig" >"$control/triggers"
echo "libgridsweep 0 gridsweep (>= $version)" >"$control/shlibs"
(cd "$root" && find lib usr -type f -print0 | sort -z | xargs -0 md5sum) >"$control/md5sums"
for script in postinst prerm postrm; do
    install -m 755 "$here/maintainer.sh" "$control/$script"
done

package=$folder/gridsweep_${version}_$architecture.deb
dpkg-deb --root-owner-group --build "$root" "$package" >/dev/null
echo "$package"
