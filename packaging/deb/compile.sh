#!/usr/bin/env bash
# Compiles a folder that will become /opt/harken/lib to Python 3.13's bytecode: compile.sh FOLDER
# The service cannot write there, so it would otherwise compile everything at each start.
set -euo pipefail
python=$(realpath -m "$(dirname "$0")/../../build/python")

# Bytecode is the same on every processor, so Debian 13's Python for this one will do.
if [[ ! -d $python ]]; then
  rm -rf "$python.partial"
  mmdebstrap --quiet --mode=chrootless --skip=check/chrootless --variant=extract --include=python3.13 trixie "$python.partial"
  mv "$python.partial" "$python"
fi
libraries=$(echo "$python"/usr/lib/*-linux-gnu)
loader=$(echo "$libraries"/ld-linux-*)
PYTHONHOME=$python/usr PYTHONPATH='' "$loader" --library-path "$libraries" "$python/usr/bin/python3.13" \
  -W ignore -m compileall -q -x '/tests/' -s "$1" -p /opt/harken/lib "$1"
