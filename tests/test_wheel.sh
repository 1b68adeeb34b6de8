#!/usr/bin/env bash
# Installs the Python package as its users do, into clean virtual environments: from a wheel, and
# from a git URL on a machine without the CUDA Toolkit. It builds the library twice, and needs PyPI
# and conda-forge.
#
# Usage: test_wheel.sh SOURCE_FOLDER MOCK_CUDA_FOLDER
set -euo pipefail
shopt -s nullglob

source=$1 mock_cuda=$2

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$source/docs/examples/quickstart.py" "$source/tests/support/use_host_libraries.py" .

unset LD_LIBRARY_PATH PYTHONPATH LANEWISE_PLUGIN_PATH LANEWISE_BACKEND LANEWISE_BLAS LANEWISE_LAPACK
export LANEWISE_CACHE_DIR='' PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_PROGRESS_BAR=off

venv="$scratch/wheel ü" git_venv=$scratch/git
skipped=77

# In a mount namespace of the command's own, the Toolkit's folders are empty, as is $also_hidden.
without_toolkit() {
    # shellcheck disable=SC2016
    unshare --map-root-user --mount bash -ec '
        for folder in "${CUDA_HOME:-}" "${CUDA_PATH:-}" /usr/local/cuda* "$0"; do
            if [[ -d $folder ]]; then mount -t tmpfs empty "$folder"; fi
        done
        unset CUDA_HOME CUDA_PATH
        exec "$@"' "${also_hidden:-}" "$@"
}

# Namespaces may be forbidden, and a distribution may keep the header among its own files.
can_hide() {
    without_toolkit true && ! without_toolkit cc -E -x c - <<<"#include <$1>"
} >/dev/null 2>&1

# Installs with the pip of the tools, which spares each environment a copy.
install_into() {
    [[ -d $1 ]] || python3 -m venv --without-pip "$1"
    "${hidden[@]}" tools/bin/pip --python "$1/bin/python" install --quiet "${@:2}"
}

assert_has_every_backend() {
    diff <(find "$1" -name 'lanewise-*.so' -printf '%f\n' | sort) \
        <(printf 'lanewise-%s.so\n' cuda host opencl)
}

# Without a compiler, or any variable but those that are given.
bare() {
    env --ignore-environment PATH= LANEWISE_CACHE_DIR= LANEWISE_BACKEND=host "$@"
}

assert_package_runs() {
    "${hidden[@]}" "$1/bin/python" quickstart.py | grep .
    "$1/bin/python" -c 'import lanewise as lw; assert int(lw.sum(lw.arange(1000))) == 499500'

    "$1/bin/lanewise" eval 'sum(arange(1000))' | grep -w 499500
    "$1/bin/lanewise" eval 'arange(1000)' -o numbers.npz --compress
    "$1/bin/lanewise" eval 'sum(arr_0)' numbers.npz | grep -w 499500
    "$1/bin/python" -m lanewise devices | grep host:0
    "$1/bin/lanewise" eval 'sum(' || [[ $? == 1 ]]

    bare "$1/bin/python" use_host_libraries.py | grep -x libscipy_openblas.so
    bare LD_DEBUG=libs "$1/bin/lanewise" eval 'linalg.det(eye(100))' 2>loaded
    grep -a 'calling init: .*/scipy_openblas32/lib/' loaded
}

# The loader's log goes to loaded.*. Only the driver is a mock, not the libraries beside it.
on_mock_driver() {
    mkdir -p driver
    cp "$mock_cuda/libcuda.so.1" driver
    rm -f loaded.*
    without_toolkit env LANEWISE_BACKEND=cuda "LD_LIBRARY_PATH=$scratch/driver" LD_DEBUG=libs \
        "LD_DEBUG_OUTPUT=$scratch/loaded" "$@"
}

# Arguments: the major version of NVRTC that must compile, and its folder in site-packages/nvidia.
assert_nvrtc_is_found() {
    local library="calling init: .*/nvidia/$2/lib/libnvrtc.so.$1"

    on_mock_driver "$venv/bin/python" quickstart.py
    grep -ah "$library" loaded.*

    on_mock_driver "$venv/bin/lanewise" eval 'sum(arange(1000))'
    grep -ah "$library" loaded.*
}

# Arguments: a library, and a formula that needs it. Without a GPU, the work stops where the library
# is asked for a handle, which is after all its functions have been looked up.
assert_toolkit_library_is_found() {
    on_mock_driver "$venv/bin/lanewise" eval "$2" 2>message || [[ $? == 1 ]]
    grep -E 'cu(blas|fft)Create.* failed' message
    grep -ah "calling init: .*/nvidia/$1/lib/lib$1.so" loaded.*
    if grep -ah "undefined symbol: $1" loaded.*; then return 1; fi
}

# Cases

the_wheel_is_built() {
    LANEWISE_BUILD=build LANEWISE_MESON_OPTIONS=-Dwerror=true "$source/dev" wheel dist
    python3 -m zipfile --extract dist/*.whl unpacked
    assert_has_every_backend unpacked
}

the_wheel_keeps_to_the_stable_abi() {
    grep '^Tag: cp311-abi3-manylinux_2_28_' unpacked/*.dist-info/WHEEL
    tools/bin/abi3audit --strict --assume-minimum-abi3 3.11 unpacked/lanewise/_core.abi3.so
}

the_wheel_holds_one_library_and_nothing_of_its_build() {
    local file
    [[ $(find unpacked -name 'liblanewise*' | wc -l) == 1 ]]

    for file in unpacked/lanewise/{*.so,bin/*,lib/*.so.*,lib/lanewise/*}; do
        readelf --sections --dynamic --wide "$file" >headers
        if grep -E '\.debug_|libpython|path: \[(.*:)?[^$]' headers; then return 1; fi
    done
}

the_wheel_carries_the_licences_of_what_it_holds() {
    local licences=unpacked/lanewise/licenses name
    for name in pocketfft.txt vkfft.txt xxhash.txt bzip2 libzip openssl; do
        grep -rqiE 'without warranties|"as is|`as is' "$licences/$name"
    done
}

the_wheel_runs_the_example_after_a_move() {
    install_into "$venv" dist/*.whl
    assert_package_runs "$venv"

    cp -R "$venv"/lib/python*/site-packages "moved ü"
    PYTHONPATH="moved ü" python3 -S quickstart.py
    PYTHONPATH="moved ü" python3 -S -m lanewise devices | grep host:0
}

# The toolchain has that glibc, and a Python which runs on it.
the_wheel_runs_on_the_oldest_glibc() {
    local toolchain=$scratch/build/wheel/toolchain glibc packages=("$venv"/lib/python*/site-packages)
    glibc=("$toolchain"/*/sysroot/lib64)
    bare "PYTHONPATH=${packages[0]}" "${glibc[0]}/ld-2.28.so" --library-path "${glibc[0]}" \
        "$toolchain/bin/python" use_host_libraries.py
}

the_variables_name_other_libraries() {
    local program=("$venv/bin/python" use_host_libraries.py) found
    found=("$venv"/lib/python*/site-packages/scipy_openblas32/lib/libscipy_openblas.so)
    cp "${found[0]}" libmoved_blas.so

    bare LANEWISE_{BLAS,LAPACK}=./libmoved_blas.so "${program[@]}" | grep -x libmoved_blas.so
    bare LANEWISE_{BLAS,LAPACK}=libopenblas.so.0 "${program[@]}" | grep -x 'libopenblas[^ ]*'
}

the_cuda_extra_has_every_library_of_nvidia() {
    local wheels=(dist/*.whl) nvrtc=(-c 'import ctypes; ctypes.CDLL("libnvrtc.so.13")')
    [[ -n $mock_cuda ]] && can_hide nvrtc.h || return $skipped
    if without_toolkit python3 "${nvrtc[@]}" 2>/dev/null; then return $skipped; fi

    on_mock_driver LANEWISE_BACKEND= "$venv/bin/lanewise" devices | grep -F 'lanewise[cuda]'

    install_into "$venv" "${wheels[0]}[cuda]"
    assert_nvrtc_is_found 12 cuda_nvrtc
    assert_toolkit_library_is_found cublas 'ones((256, 256)) @ ones((256, 256))'
    assert_toolkit_library_is_found cufft 'fft.fft(ones(4096))'
    assert_toolkit_library_is_found cusolver 'linalg.cholesky(eye(300))'

    # The mock is as new as the headers that it was built with.
    without_toolkit python3 - "$mock_cuda" <<'PYTHON' || return 0
import ctypes, sys
driver_version = ctypes.c_int.in_dll(ctypes.CDLL(f"{sys.argv[1]}/libcuda.so.1"), "mock")
sys.exit(driver_version.value < 13000)
PYTHON
    install_into "$venv" 'nvidia-cuda-nvrtc==13.*'
    assert_nvrtc_is_found 13 cu13
}

# The repository holds the working tree, with what has not been committed yet.
snapshot_source() {
    git init --quiet repository
    git -C repository --work-tree "$source" add --all
    git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgSign=false \
        commit --quiet --message Snapshot
}

a_missing_header_stops_the_build_and_names_its_package() {
    local also_hidden=/usr/include/CL
    can_hide CL/cl.h || return $skipped

    hidden=(without_toolkit)
    if install_into "$git_venv" "git+file://$scratch/repository" 2>message; then return 1; fi
    grep 'install opencl-c-headers.*setup-args=-Dopencl=disabled' message
}

a_git_url_gives_every_backend_without_the_toolkit() {
    if can_hide nvrtc.h; then
        hidden=(without_toolkit)
    else
        echo "The Toolkit cannot be hidden here."
    fi

    # The wheel has been through the optimiser, which takes most of a build's time.
    CFLAGS=-O0 CXXFLAGS=-O0 install_into "$git_venv" "git+file://$scratch/repository"
    assert_has_every_backend "$git_venv"
    assert_package_runs "$git_venv"
}

# Marks each case as cmocka does, which is what the summaries count.
run_case() {
    local status hidden=()
    echo "[ RUN      ] $1"
    set +e
    (
        set -eE
        trap 'echo "line $LINENO failed: $BASH_COMMAND"' ERR
        "$1"
    )
    status=$?
    set -e

    case $status in
    0) echo "[       OK ] $1" ;;
    "$skipped") echo "[  SKIPPED ] $1" ;;
    *) echo "[  FAILED  ] $1" && exit 1 ;;
    esac
}

python3 -m venv tools
tools/bin/pip install --quiet 'pip>=23.1' abi3audit==0.0.26

if command -v micromamba >/dev/null; then
    run_case the_wheel_is_built
    run_case the_wheel_keeps_to_the_stable_abi
    run_case the_wheel_holds_one_library_and_nothing_of_its_build
    run_case the_wheel_carries_the_licences_of_what_it_holds
    run_case the_wheel_runs_the_example_after_a_move
    run_case the_wheel_runs_on_the_oldest_glibc
    run_case the_variables_name_other_libraries
    run_case the_cuda_extra_has_every_library_of_nvidia
else
    echo "Without micromamba there is no manylinux wheel to test."
    printf '[ RUN      ] %s\n[  SKIPPED ] %s\n' the_wheel_is_built{,}
fi

snapshot_source
run_case a_missing_header_stops_the_build_and_names_its_package
run_case a_git_url_gives_every_backend_without_the_toolkit
