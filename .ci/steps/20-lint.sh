#!/usr/bin/env bash
make lint
