#!/usr/bin/env bash
# Usage: test_balance.sh EXAMPLE LIBRARY. Holds the LuaJIT example against a plain loop.
set -euo pipefail

months=600
if ! command -v luajit >/dev/null; then
    echo "LuaJIT is missing"
    exit 77
fi

luajit "$1" $months "$2" | awk -v months=$months '
    { balance = balance * 1.005 + (NR % 12 == 0 ? 200 : 100) }
    $1 < balance * 0.9999 || $1 > balance * 1.0001 { print "month " NR ": " $1; wrong++ }
    END { exit wrong || NR != months }'

# A failure arrives as Lua's error, with the library's message.
if message=$(LANEWISE_BACKEND=nonesuch luajit "$1" 1 "$2" 2>&1); then exit 1; fi
grep -q 'lw_device_open: .*nonesuch' <<<"$message"
