#!/bin/sh
# Runs fuzzers from the inputs that fuzz/NAME_seeds.py writes. A failing input is left in build/fuzz.
# usage: fuzz.sh LIBFUZZER_OPTION [NAME]...
set -eu
cd "$(dirname "$0")/.."

limit=$1
shift
[ $# -gt 0 ] || set -- $(basename --suffix=.c fuzz/*.c)
for name; do
    inputs=build/fuzz/inputs/$name
    mkdir -p "$inputs"
    /usr/bin/python3 -B "fuzz/${name}_seeds.py" "$inputs"
    dictionary=
    [ ! -f "fuzz/$name.dict" ] || dictionary=-dict=fuzz/$name.dict
    echo "Fuzzing $name"
    "build/fuzz/fuzz/fuzz_$name" "$limit" $dictionary -seed=1 -timeout=20 -verbosity=0 \
        -print_final_stats=1 -artifact_prefix="build/fuzz/$name-" "$inputs"
done
