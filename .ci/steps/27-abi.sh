#!/usr/bin/env bash
bash tests/release/abi.sh
