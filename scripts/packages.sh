# shellcheck shell=bash
# Finds and installs what the commands need.

pytest=pytest==9.2.0
pytest_xdist="pytest-xdist==3.9.0"
numpy=numpy==2.4.6
python_references=("$numpy" ml_dtypes==0.7.0)
python_references+=(dask==2026.11.0 distributed==2026.11.0 xarray==2026.9.0 pandas==3.1.2)
python_references+=(einops==0.8.2 matplotlib==3.11.2)

build_packages=(gcc libc6-dev python3 meson ninja-build pkg-config opencl-c-headers)
build_packages+=(libxxhash-dev libzip-dev)

has_header() {
    echo "#include <$1>" | "${compiler[@]}" -E -x c -
}

has_python_header() {
    local folder
    folder=$(python3 -c 'import sysconfig; print(sysconfig.get_config_var("INCLUDEPY"))')
    [[ -f $folder/Python.h ]]
}

has_library() {
    python3 -c 'import ctypes, sys; ctypes.CDLL(sys.argv[1])' "$1"
}

has_pocketfft() {
    echo '#include <pocketfft_hdronly.h>' | "${CXX:-c++}" -E -x c++ - ||
        [[ -f /usr/lib/python3/dist-packages/pythran/pythonic/numpy/fft/pocketfft.hpp ]]
}

# Looks for what the Debian package provides, so that any other source of it counts too.
has_package() {
    case $1 in
    gcc) command -v "${compiler[0]}" ;;
    ninja-build) command -v ninja ;;
    libc6-dev) has_header stdio.h ;;
    libxxhash-dev) has_header xxhash.h ;;
    libzip-dev) has_header zip.h ;;
    opencl-c-headers) has_header CL/cl.h ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    libmpfr-dev) pkg-config --exists mpfr ;;
    libclang-rt-dev) compgen -G "$(clang -print-runtime-dir)/libclang_rt.fuzzer*.a" ;;
    ocl-icd-libopencl1) has_library libOpenCL.so.1 ;;
    libclblast1) has_library libclblast.so.1 ;;
    libopenblas0-pthread) has_library libopenblas.so.0 ;;
    pocl-opencl-icd) compgen -G '/etc/OpenCL/vendors/pocl*.icd' ;;
    libpocketfft-dev) has_pocketfft ;;
    libvkfft-dev) "${compiler[@]}" -E -DVKFFT_BACKEND=3 -include vkFFT.h -x c /dev/null ;;
    libopenmpi-dev) command -v mpicc ;;
    openmpi-bin) command -v mpirun ;;
    python3-dev) has_python_header ;;
    python3-venv) python3 -c 'import ensurepip' ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

need() {
    local package missing=() as_root=()
    for package in "$@"; do
        has_package "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    command -v apt-get >/dev/null ||
        fail "please install your system's equivalent of these Debian packages: ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "please run as root: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi

    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq

    # Debian 12 has PocketFFT only as a part of Pythran.
    apt-cache show libpocketfft-dev >/dev/null 2>&1 ||
        missing=("${missing[@]/#libpocketfft-dev/python3-pythran}")
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Makes a virtual environment in the build folder, and puts it first on PATH.
enter_venv() {
    need python3 python3-venv
    [[ -x $build/venv/bin/pip ]] || python3 -m venv "$build/venv"
    PATH=$build/venv/bin:$PATH
    export PIP_DISABLE_PIP_VERSION_CHECK=1
}
