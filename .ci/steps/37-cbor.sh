#!/usr/bin/env bash
. tests/deploy/common.sh
need bin/node:nodejs bin/npm:npm deb/python3-cbor2:python3-cbor2
npm ci --prefix tests/codec --silent --omit=optional

make -s -j"$(nproc)" build/gridsweepd
start "$PWD/build/gridsweepd" --listen 127.0.0.1:0
node tests/codec/check_cbor_x.mjs "http://$address"
/usr/bin/python3 tests/codec/check_cbor2.py "http://$address"
stop
