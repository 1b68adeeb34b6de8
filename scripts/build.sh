# shellcheck shell=bash
# Configures and builds, and shows the result at work.

# Configures anew each time, to find the packages and devices that have come since.
configure() {
    local options report
    read -ra options <<<"${LANEWISE_MESON_OPTIONS:-}"
    if [[ -f $build/build.ninja ]]; then
        meson configure --clearcache "$build" >/dev/null
        options+=(--reconfigure)
    fi

    report=$(meson setup --prefix "$prefix" "${options[@]}" "$@" "$build" "$root" 2>&1) ||
        fail "$report"
    sed -n '/^  Backends/,/^    mpi/p' <<<"$report"
}

build_product() {
    need "${build_packages[@]}"
    configure -Dtests=disabled
    ninja -C "$build"
}

build_with_tests() {
    need "${build_packages[@]}" libcmocka-dev libmpfr-dev python3-dev libopenmpi-dev "$@"
    configure -Dtests=enabled
    ninja -C "$build"
}

has_target() {
    ninja -C "$build" -t query "$1" >/dev/null 2>&1
}

has_python_package() {
    has_target bindings/python/_core.abi3.so
}

peer=tests/peers/cub_scan

has_nvcc() {
    has_target "$peer"
}

build_peer() {
    need g++
    ninja -C "$build" "$peer"
}

command_build() {
    need "${build_packages[@]}" python3-dev
    build_product
}

command_peers() {
    build_with_tests
    has_nvcc || fail "nvcc was not found: put it on PATH, or set CUDA_HOME"
    build_peer
    echo "Made $build/$peer"
}

command_demo() {
    local text=/usr/share/common-licenses/GPL-3
    [[ -f $text ]] || text=$root/README.md

    need "${build_packages[@]}" ocl-icd-libopencl1 pocl-opencl-icd
    build_product

    show "$build/docs/examples/word_count" "${1:-$text}"
    show "$build/tools/lanewise" bench axpy sum cumsum distance
}

show() {
    printf '\n$ %s\n' "${*#"$root"/}"
    "$@"
}
