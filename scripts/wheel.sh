# shellcheck shell=bash
# Makes the manylinux wheel. A binary needs a glibc as new as the one that it was linked with, so
# the compiler and libzip come from conda-forge, which has them for an old one.

oldest_glibc=2.28
wheel_tools=(auditwheel==6.8.2 patchelf wheel)

# Makes a conda environment in the folder $1, and points the build at it.
enter_old_toolchain() {
    local machine
    machine=$(uname -m)
    command -v micromamba >/dev/null ||
        fail "please install micromamba, or make a wheel for this machine alone with: pip wheel ."
    micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge \
        gxx=12.4 "sysroot_linux-${machine#x86_}=$oldest_glibc" python=3.11 pip pkg-config libzip

    # This file would put the environment into the run path of every binary.
    rm "$1"/lib/gcc/*/*/specs

    # These are headers alone, and the ones that are tested. The rest of /usr/include is too new.
    need gcc libc6-dev g++ libxxhash-dev opencl-c-headers libpocketfft-dev libvkfft-dev
    find /usr/include -maxdepth 1 \( -name 'xxh*.h' -o -name CL -o -name 'pocketfft*' \
        -o -name 'vkFFT*' \) -exec ln -s {} "$1/include" \;

    unset CC CXX PKG_CONFIG_PATH CUDA_HOME CUDA_PATH
    export PATH=$1/bin:$PATH C_INCLUDE_PATH=$1/include CPLUS_INCLUDE_PATH=$1/include
    export LDFLAGS="-Wl,--strip-debug -Wl,-rpath-link,${1@Q}/lib"
    export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
    pip install --quiet "${wheel_tools[@]}"
}

command_wheel() {
    local folder=${1:-$root/dist} work=$build/wheel options
    rm -rf "$work"
    enter_old_toolchain "$work/toolchain"

    read -ra options <<<"-Dpocketfft=enabled -Dvkfft=enabled ${LANEWISE_MESON_OPTIONS:-}"
    pip wheel --quiet --no-deps --wheel-dir "$work/built" \
        "${options[@]/#/--config-settings=setup-args=}" "$root"

    # This copies libzip in, with what it needs, and fails if the tag would be untrue.
    AUDITWHEEL_LD_LIBRARY_PATH=$work/toolchain/lib auditwheel repair --only-plat \
        --plat "manylinux_${oldest_glibc/./_}_$(uname -m)" --wheel-dir "$work/repaired" \
        "$work"/built/*.whl

    wheel unpack --dest "$work/unpacked" "$work"/repaired/*.whl >/dev/null
    "$root/scripts/copy_licenses.py" "$work/toolchain" "$work"/unpacked/*
    mkdir -p "$folder"
    wheel pack --dest-dir "$folder" "$work"/unpacked/*
}
