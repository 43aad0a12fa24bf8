#!/usr/bin/env bash
make test
make -j"$(nproc)" all
