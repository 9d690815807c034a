#!/usr/bin/env bash
# Gathers the Python libraries for Debian 13 on one architecture: libraries.sh arm64|amd64 LLAMA_FOLDER FOLDER
set -euo pipefail
cd "$(dirname "$0")/../.."
arch=$1 llama=$2 out=$3
declare -A processors=([arm64]=aarch64 [amd64]=x86_64)

rm -rf "$out" "$out.partial"
# These three have no wheels. One is built here, and the package depends on Debian's other two.
printf '%s\n' llama-cpp-python pyaudio systemd-python >"$out.excluded"
sed -n '/extra ==/d; s/^Requires-Dist: //p' "$llama"/*.dist-info/METADATA >"$out.needed"
"${UV:-uv}" pip install --quiet --target "$out.partial" --link-mode copy \
  --python-version 3.13 --python-platform "${processors[$arch]}-manylinux_2_40" \
  --constraints packaging/constraints.txt --excludes "$out.excluded" \
  --requirements pyproject.toml --extra links --requirements "$out.needed"
cp -a "$llama"/. "$out.partial"
rm -rf "$out.partial"/{bin,.lock} "$out".{excluded,needed}
packaging/deb/compile.sh "$out.partial"
mv "$out.partial" "$out"
