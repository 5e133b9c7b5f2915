#!/bin/sh
# Installs what is missing, and nothing else. Lint includes test, and every level includes build.
# usage: setup.sh build|test|lint|fuzz|bench
set -eu
cd "$(dirname "$0")/.."

build_packages="gcc libc6-dev cmake ninja-build pkgconf libembree-dev ocl-icd-opencl-dev
    libjansson-dev libopenexr-dev libpng-dev libjpeg-dev libstb-dev libxxhash-dev
    g++ libassimp-dev libdraco-dev libmeshoptimizer-dev libwebp-dev libzstd-dev"
test_packages="libcmocka-dev pocl-opencl-icd python3-numpy python3-openimageio"
fuzz_packages="clang libclang-rt-dev libomp-dev python3-numpy python3-openimageio"
lint_packages="clang-format clang-tidy libomp-dev python3-scipy python3-venv"
# Blender's module links to X11 and OpenGL even though it opens no window.
bench_packages="python3-numpy python3-openimageio python3-matplotlib python3-scipy python3-venv
    libgl1 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1"

# Node often comes from elsewhere, and Debian's packages would then conflict with it.
command -v node >/dev/null || test_packages="$test_packages nodejs"
command -v npm >/dev/null || test_packages="$test_packages npm"

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian. Install your system's versions of these yourself: $*" >&2
        return
    fi
    missing=
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing="$missing $package"
    done
    if [ -n "$missing" ]; then
        echo "Installing$missing"
        as_root apt-get update
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $missing
    fi
}

# A copy of the list of pinned versions records what was installed.
install_validator() {
    installed=tests/validator/node_modules/installed.json
    if ! cmp -s tests/validator/package.json $installed; then
        (cd tests/validator && npm install --no-audit --no-fund)
        cp tests/validator/package.json $installed
    fi
}

# usage: install_python_packages ENVIRONMENT LIST [PIP_OPTION]
install_python_packages() {
    if ! cmp -s "$2" "$1/installed.txt"; then
        /usr/bin/python3 -m venv --system-site-packages "$1"
        "$1/bin/pip" install --quiet -r "$2" ${3-}
        cp "$2" "$1/installed.txt"
    fi
}

# Each bpy is built for one Python, and Debian has neither that one nor Open Image Denoise.
# Delete build/cycles to get a newer bpy.
install_cycles() {
    cycles=$PWD/build/cycles
    if "$cycles/bin/python" -m pip show --quiet bpy 2>/dev/null; then
        return
    fi
    if ! command -v micromamba >/dev/null; then
        echo "Cycles was not installed, because that needs micromamba on the PATH." >&2
        echo "Without it the parts race, lights and curve cannot run." >&2
        return
    fi
    micromamba create --yes --quiet --prefix "$cycles" --override-channels --channel conda-forge \
        python=3.13 pip openimagedenoise
    "$cycles/bin/python" -m pip install --quiet bpy
}

case "${1-}" in
build)
    install_packages $build_packages
    ;;
test)
    install_packages $build_packages $test_packages
    install_validator
    ;;
lint)
    install_packages $build_packages $test_packages $lint_packages
    install_validator
    install_python_packages build/venv scripts/lint-requirements.txt --ignore-installed
    ;;
fuzz)
    install_packages $build_packages $fuzz_packages
    ;;
bench)
    install_packages $build_packages $bench_packages
    install_python_packages build/xatlas scripts/bench-requirements.txt
    install_cycles
    ;;
*)
    echo "usage: $0 build|test|lint|fuzz|bench" >&2
    exit 2
    ;;
esac
