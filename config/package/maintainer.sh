#!/bin/sh
# The package's postinst, prerm and postrm. Installing starts nothing, an upgrade restarts a daemon
# that runs, and stored maps are never deleted.
set -eu

[ -d /run/systemd/system ] && [ -z "${DPKG_ROOT:-}" ] || exit 0
case ${DPKG_MAINTSCRIPT_NAME:-}:$1 in
postinst:configure)
    systemctl daemon-reload
    deb-systemd-invoke try-restart gridsweepd.service || true
    ;;
prerm:remove) systemctl disable --now gridsweepd.socket gridsweepd.service || true ;;
postrm:remove) systemctl daemon-reload ;;
esac
