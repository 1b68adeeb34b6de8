#!/usr/bin/env bash
# Installs the Python package as its users do, into clean virtual environments: from a wheel, and
# from a git URL on a machine without CUDA and OpenCL. It builds the library twice and needs PyPI.
#
# Usage: test_wheel.sh SOURCE_FOLDER MOCK_CUDA_FOLDER BACKEND...
set -euo pipefail
shopt -s nullglob

source=$1 mock_cuda=$2 backends=("${@:3}")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$source/docs/examples/quickstart.py" .

unset LD_LIBRARY_PATH PYTHONPATH LANEWISE_PLUGIN_PATH LANEWISE_BACKEND
export LANEWISE_CACHE_DIR='' PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_PROGRESS_BAR=off

venv="$scratch/wheel ü" git_venv=$scratch/git
skipped=77

# In a mount namespace of the command's own, the vendors' folders are empty.
without_vendors() {
    # shellcheck disable=SC2016
    unshare --map-root-user --mount bash -ec '
        for folder in "${CUDA_HOME:-}" "${CUDA_PATH:-}" /usr/local/cuda* /usr/include/CL; do
            if [[ -d $folder ]]; then mount -t tmpfs empty "$folder"; fi
        done
        exec "$@"' bash "$@"
}

# Namespaces may be forbidden, and a distribution may keep these among its own files.
can_hide_vendors() {
    without_vendors true &&
        ! without_vendors cc -E -x c - <<<'#include <CL/cl.h>' &&
        ! without_vendors cc -E -x c - <<<'#include <nvrtc.h>'
} >/dev/null 2>&1

# Installs with the pip of the tools, which spares each environment a copy.
install_into() {
    [[ -d $1 ]] || python3 -m venv --without-pip "$1"
    "${hidden[@]}" tools/bin/pip --python "$1/bin/python" install --quiet "${@:2}"
}

assert_backends_are() {
    diff <(find "$1" -name 'lanewise-*.so' -printf '%f\n' | sort) \
        <(printf 'lanewise-%s.so\n' "${@:2}" | sort)
}

assert_package_runs() {
    "${hidden[@]}" "$1/bin/python" quickstart.py | grep .
    "$1/bin/python" -c 'import lanewise as lw; assert int(lw.sum(lw.arange(1000))) == 499500'

    "$1/bin/lanewise" eval 'sum(arange(1000))' | grep -w 499500
    "$1/bin/lanewise" eval 'arange(1000)' -o numbers.npz --compress
    "$1/bin/lanewise" eval 'sum(arr_0)' numbers.npz | grep -w 499500
    "$1/bin/python" -m lanewise devices | grep host:0
    "$1/bin/lanewise" eval 'sum(' || [[ $? == 1 ]]
}

# Arguments: the major version of NVRTC that must compile, and its folder in site-packages/nvidia.
assert_nvrtc_is_found() {
    local on_mock=(without_vendors env LANEWISE_BACKEND=cuda "LD_LIBRARY_PATH=$mock_cuda")
    on_mock+=(LD_DEBUG=libs "LD_DEBUG_OUTPUT=$scratch/loaded")
    local library="calling init: .*/nvidia/$2/lib/libnvrtc.so.$1"

    rm -f loaded.*
    "${on_mock[@]}" "$venv/bin/python" quickstart.py
    grep -ah "$library" loaded.*

    rm -f loaded.*
    "${on_mock[@]}" "$venv/bin/lanewise" eval 'sum(arange(1000))'
    grep -ah "$library" loaded.*
}

# Cases

the_wheel_is_built() {
    LANEWISE_BUILD=build "$source/dev" wheel dist
    python3 -m zipfile --extract dist/*.whl unpacked
    assert_backends_are unpacked "${backends[@]}"
}

the_wheel_keeps_to_the_stable_abi() {
    local python
    python=$(python3 -c 'import sys; print("cp%d%d" % sys.version_info[:2])')
    grep "^Tag: $python-abi3-" unpacked/*.dist-info/WHEEL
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

the_wheel_needs_no_library_but_glibc() {
    ldd unpacked/lanewise/lib/liblanewise.so.0 >libraries
    grep libzip libraries
    if grep ' => ' libraries | grep -vE 'unpacked/|\slib(c|m|dl|pthread)\.so'; then return 1; fi
}

the_wheel_runs_the_example_after_a_move() {
    install_into "$venv" --no-index dist/*.whl
    assert_package_runs "$venv"

    cp -R "$venv"/lib/python*/site-packages "moved ü"
    PYTHONPATH="moved ü" python3 -S quickstart.py
    PYTHONPATH="moved ü" python3 -S -m lanewise devices | grep host:0
}

nvrtc_is_found_in_the_wheels_of_nvidia() {
    local wheels=(dist/*.whl) nvrtc=(-c 'import ctypes; ctypes.CDLL("libnvrtc.so.13")')
    [[ -n $mock_cuda ]] && can_hide_vendors || return $skipped
    if without_vendors python3 "${nvrtc[@]}" 2>/dev/null; then return $skipped; fi

    without_vendors env "LD_LIBRARY_PATH=$mock_cuda" "$venv/bin/lanewise" devices |
        grep -F 'lanewise[cuda]'

    install_into "$venv" "${wheels[0]}[cuda]"
    assert_nvrtc_is_found 12 cuda_nvrtc

    # The mock is as new as the headers that it was built with.
    without_vendors python3 - "$mock_cuda" <<'PYTHON' || return 0
import ctypes, sys
driver_version = ctypes.c_int.in_dll(ctypes.CDLL(f"{sys.argv[1]}/libcuda.so.1"), "mock")
sys.exit(driver_version.value < 13000)
PYTHON
    install_into "$venv" 'nvidia-cuda-nvrtc==13.*'
    assert_nvrtc_is_found 13 cu13
}

# The repository holds the working tree, with what has not been committed yet.
a_git_url_runs_the_example_without_vendor_headers() {
    local options=()
    git init --quiet repository
    git -C repository --work-tree "$source" add --all
    git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgSign=false \
        commit --quiet --message Snapshot

    if can_hide_vendors; then
        hidden=(without_vendors)
    else
        echo "The headers cannot be hidden here, so options turn their backends off."
        options=("--config-settings=setup-args=-D"{cuda,opencl}"=disabled")
    fi

    install_into "$git_venv" "${options[@]}" "git+file://$scratch/repository"
    assert_backends_are "$git_venv" host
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

run_case the_wheel_is_built
run_case the_wheel_keeps_to_the_stable_abi
run_case the_wheel_holds_one_library_and_nothing_of_its_build
run_case the_wheel_needs_no_library_but_glibc
run_case the_wheel_runs_the_example_after_a_move
run_case nvrtc_is_found_in_the_wheels_of_nvidia
run_case a_git_url_runs_the_example_without_vendor_headers
