#!/usr/bin/env bash
# The long tests have just run whole on Debian 12.
bash tests/deploy/debian.sh trixie SAMPLE=1
