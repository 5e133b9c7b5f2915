#!/bin/sh
# Checks bakes of the scenes in ../shared/cases against their exact answers, on the CPU.
# usage: shared_cases.sh PYTHON LUXKILN
set -eu

shared=$(dirname "$0")/../../shared
if [ ! -d "$shared/cases" ]; then
    echo "Skipped: this test needs the folder ../shared beside the repository."
    exit 77
fi
exec "$1" -B "$shared/yardstick/cases.py" "$shared/cases" "$2" --device cpu
