#!/bin/sh
# packages.sh check|install NEED...
#
# A need is MODULE:PACKAGE for a library that pkg-config knows, bin/PROGRAM:PACKAGE for a program,
# or deb/PACKAGE:PACKAGE for anything else. `check` names the Debian packages that are missing and
# fails; `install` installs them.
set -eu

action=$1
shift
pkg_config=${PKG_CONFIG:-pkg-config}

is_present() {
    case $1 in
    bin/*) PATH=$PATH:/usr/sbin command -v "${1#bin/}" >/dev/null ;;
    deb/*) dpkg-query -W -f '${Status}' "${1#deb/}" 2>/dev/null | grep -q 'ok installed' ;;
    *) "$pkg_config" --exists "$1" 2>/dev/null ;;
    esac
}

missing=
for need in "bin/$pkg_config:pkg-config" "$@"; do
    case "$missing " in
    *" ${need#*:} "*) ;;
    *) is_present "${need%%:*}" || missing="$missing ${need#*:}" ;;
    esac
done
[ -n "$missing" ] || exit 0

if [ "$action" = check ] || ! command -v apt-get >/dev/null; then
    echo "Missing packages, by their Debian names:$missing" >&2
    echo "On Debian or Ubuntu, 'make run' installs them, or: sudo apt-get install$missing" >&2
    exit 1
fi

as_root=
[ "$(id -u)" -eq 0 ] || as_root=sudo
echo "Installing missing packages${as_root:+ with sudo}:$missing"
# apt-get update would fail, not wait, while another of these runs.
exec 9</var/lib/apt
flock 9
$as_root apt-get update -qq
# shellcheck disable=SC2086 # The list is split on purpose.
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=300 $missing 9<&-
