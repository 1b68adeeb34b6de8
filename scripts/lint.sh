# shellcheck shell=bash
# Formats and checks the sources.

python_linters=(ruff==0.14.0 mypy==1.18.2)

need_python_linters() {
    enter_venv
    pip install --quiet "${python_linters[@]}" "$numpy"
    export RUFF_CACHE_DIR=$build/venv/ruff-cache MYPY_CACHE_DIR=$build/venv/mypy-cache
}

# The project's files whose names match any of the patterns, relative to the root.
sources() {
    local file
    git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
        if [[ -f $file ]]; then echo "$file"; fi
    done
}

find_sources() {
    cd "$root"
    mapfile -t c_files < <(sources '*.c' '*.h' '*.cpp' '*.hpp' '*.cu')
    mapfile -t kernel_files < <(sources '*.kernel')
    mapfile -t python_files < <(sources '*.py' '*.pyi')
    mapfile -t shell_files < <(sources '*.sh' ':!scripts/' dev .ci/run tests/run-tests '*/on-ranks' \
        'tests/backends/with-*')
}

# clang-tidy checks a file once for each program that it is part of, unless it is told of only one.
list_each_file_once() {
    python3 - "$build/compile_commands.json" <<'EOF'
import json, sys
by_file = {entry["file"]: entry for entry in json.load(open(sys.argv[1]))}
json.dump(list(by_file.values()), sys.stdout)
EOF
}

# Device code is text to the host's compiler, so it is in no compile command and only formatted.
# The analyser follows a third as many steps through a function as it would, to halve the time.
run_clang_tidy() {
    local commands=$build/tidy/compile_commands.json file
    mkdir -p "$build/tidy"
    list_each_file_once >"$commands"

    sources '*.c' '*.cpp' ':!backends/*.cpp' | while read -r file; do
        if grep -qF "/$file\"" "$commands"; then
            echo "$file"
        else
            echo "clang-tidy skips $file, which this build leaves out" >&2
        fi
    done | xargs -n 1 -P "$(nproc)" clang-tidy --quiet -p "$build/tidy" \
        --extra-arg={-fno-caret-diagnostics,-Xclang,-analyzer-config,-Xclang,max-nodes=75000}
}

command_lint() {
    build_with_tests git clang-format clang-tidy shellcheck
    need_python_linters
    find_sources

    local failed=()
    clang-format --dry-run --Werror "${c_files[@]}" "${kernel_files[@]}" || failed+=(clang-format)
    shellcheck --external-sources --check-sourced "${shell_files[@]}" || failed+=(shellcheck)
    ruff format --check "${python_files[@]}" || failed+=(ruff-format)
    ruff check "${python_files[@]}" || failed+=(ruff)
    MYPYPATH=$build/bindings/python mypy || failed+=(mypy)
    run_clang_tidy || failed+=(clang-tidy)

    ((${#failed[@]} == 0)) || fail "findings from: ${failed[*]}"
    echo "No findings."
}

command_format() {
    need git clang-format
    need_python_linters
    find_sources

    clang-format -i "${c_files[@]}" "${kernel_files[@]}"
    ruff format "${python_files[@]}"
}
