# shellcheck shell=bash
# Makes what leaves the build folder: an install or the bundle of tests.

install_into() {
    rm -rf "$build/stage"
    meson install -C "$build" --no-rebuild --quiet --destdir "$build/stage"
    mkdir -p "$1"
    cp -RP --remove-destination "$build/stage$prefix/." "$1"
}

copy_system_library() {
    local path
    path=$("${compiler[@]}" -print-file-name="$1")
    mkdir -p "$2"
    cp -L "$path" "$2/$1"
}

# The tests that have the library linked in use libzip themselves.
bundle_libzip() {
    local library soname
    library=$(pkg-config --variable=libdir libzip)/libzip.so
    soname=$(patchelf --print-soname "$library")
    "$root/scripts/copy_libraries.sh" "$library" "$1/lib"

    find "$1/lib" "$1/tests" -type f \( -name 'liblanewise.so*' -o -name 'test_*' \) ! -name '*.py' \
        -exec patchelf --replace-needed "$soname" "lanewise_$soname" {} \;
    # shellcheck disable=SC2016
    patchelf --set-rpath '$ORIGIN' "$1/lib/liblanewise.so"
}

# pytest comes along. NumPy cannot, since it is built for one version of Python.
bundle_python() {
    local package=$1/python/lanewise
    mkdir -p "$package"
    cp -RL "$build/bindings/python/lanewise/"{*.*,numpy} "$package"
    cp -RL "$build/bindings/python/"{_lanewise_dask.py,lanewise.dist-info} "$1/python"
    ln -s ../../bin ../../lib "$package"

    cp -R "$root/tests/python" "$root/tests/random" "$1/tests"
    cp -R "$root/tests/peers/programs" "$root/pyproject.toml" "$1"
    enter_venv
    pip install --quiet --no-compile --target "$1/python" "$pytest" "$pytest_xdist"
}

command_bundle() {
    local bundle=$root/bundle list program
    build_with_tests ocl-icd-libopencl1 patchelf

    rm -rf "$bundle"
    install_into "$bundle"
    find "$build/docs/examples" -maxdepth 1 -type f -executable -exec cp {} "$bundle/bin" \;
    cp "$root/tests/run-tests" "$root/tests/distributed/on-ranks" "$bundle"
    copy_system_library libcmocka.so.0 "$bundle/lib"
    copy_system_library libOpenCL.so.1 "$bundle/lib/fallback"

    cp "$build/tests/array/ops/elementwise/every_float32" "$bundle/bin"
    for program in "$build/tests/peers/"{bare_driver,bare_product,scan_on_ranks}; do
        if [[ -x $program ]]; then cp "$program" "$bundle/bin"; fi
    done
    if has_nvcc; then
        build_peer
        cp "$build/$peer" "$bundle/bin"
    fi

    mkdir "$bundle/tests"
    touch "$bundle/tests/"{device,shape,ranks}.txt
    while read -r list program; do
        cp "$program" "$bundle/tests"
        basename "$program" >>"$bundle/tests/$list.txt"
    done <"$build/tests/bundled.txt"
    find "$bundle/tests" -name 'test_*' ! -name '*.py' -exec strip --strip-debug {} +
    bundle_libzip "$bundle"
    cp "$root/tests/examples/example.py" "$bundle/tests"
    if has_python_package; then bundle_python "$bundle"; fi

    echo "Made $bundle ($(du -sh "$bundle" | cut -f1)). Copy it anywhere and run its run-tests."
}

command_install() {
    (($# == 1)) || fail "install takes one argument, the prefix"
    build_product
    install_into "$1"
    echo "Installed. Build against it with PKG_CONFIG_PATH=$(realpath "$1")/lib/pkgconfig,"
    echo "or with CMAKE_PREFIX_PATH=$(realpath "$1")"
}
