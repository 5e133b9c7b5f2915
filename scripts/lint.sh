#!/bin/sh
# Checks all C and Python. Needs `setup.sh lint`, and a build with its tests in build/.
set -eu
cd "$(dirname "$0")/.."

sources() {
    find . \( -path './build*' -o -name node_modules -o -name '.?*' \) -prune -o -name "$1" -print
}

{ sources '*.[ch]' && sources '*.cpp'; } | xargs clang-format --dry-run --Werror
sources '*.py' | xargs -r build/venv/bin/ruff check
sources '*.py' | xargs -r build/venv/bin/ruff format --check
sources '*.py' | sed '/^\.\/tests\//d' | xargs -r build/venv/bin/mypy --strict
sources '*.c' | xargs -n 1 -P "$(nproc)" clang-tidy -p build --quiet
