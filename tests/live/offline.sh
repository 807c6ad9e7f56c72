#!/bin/bash
# Runs a Python program with loopback as its only network, and mounts of its own.
# Left to itself, Hermes contacts outside hosts and installs packages.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
namespaces=(--net --mount)
[[ $EUID == 0 ]] || namespaces+=(--map-root-user)
export PYTHONPATH=$here PYTHONDONTWRITEBYTECODE=1
exec unshare "${namespaces[@]}" sh -c 'ip link set lo up && exec "$@"' sh "$here/../../target/live/tools/bin/python" "$@"
