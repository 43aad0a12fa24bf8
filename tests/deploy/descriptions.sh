#!/usr/bin/env bash
# /openapi.json passes a validator and describes real replies, a client generated from it works,
# and /metrics passes promtool.
. tests/deploy/common.sh
need bin/node:nodejs bin/npm:npm

# Only unpacked, as installing Debian's package would start a Prometheus server.
promtool=$(command -v promtool || echo build/prometheus/usr/bin/promtool)
if [ ! -x "$promtool" ]; then
    (cd "$work" && flock /var/lib/apt apt-get download -qq prometheus 2>/dev/null) || fail "cannot download promtool"
    dpkg-deb -x "$work"/prometheus_*.deb build/prometheus
fi
npm ci --prefix tests/openapi --silent

make -s -j"$(nproc)" build/gridsweepd
start "$PWD/build/gridsweepd" --listen 127.0.0.1:0
node tests/openapi/check.mjs "http://$address"
mkdir -p tests/openapi/generated
call /openapi.json >"$work/openapi.json"
tests/openapi/node_modules/.bin/openapi-typescript "$work/openapi.json" -o tests/openapi/generated/api.d.ts
tests/openapi/node_modules/.bin/tsc --project tests/openapi
node tests/openapi/generated/generated_client.mjs "http://$address"
rm -r tests/openapi/generated
call /metrics >"$work/metrics"
expect 'gridsweep_request_duration_seconds_bucket' cat "$work/metrics"
"$promtool" check metrics <"$work/metrics"
stop
