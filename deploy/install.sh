#!/bin/sh
# Runs `melody-triangle install` from a clone, on a system that may not have Python yet.
set -eu
clone=$(cd "$(dirname "$0")/.." && pwd)

if ! python3 -c 'import ensurepip' 2>/dev/null; then
    case " $* " in
    *" --dry-run "* | *" --root"*)
        echo "This needs Python first: sudo apt-get install python3-venv" >&2
        exit 1
        ;;
    esac
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        ca-certificates python3-venv
fi
if ! python3 -c 'import tomllib' 2>/dev/null; then
    echo "This needs Python 3.11 or later: Debian 12, Ubuntu 24.04 or newer." >&2
    exit 1
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
python3 -m venv "$scratch"
"$scratch/bin/python" -m pip install --quiet pydantic
PYTHONPATH="$clone" "$scratch/bin/python" -B -P -m gallery install "$@"
