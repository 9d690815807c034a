#!/usr/bin/env bash
# Builds the package of 0.1.0 with that release's own scripts: first.sh arm64|amd64 LLAMA_FOLDER FILE
set -euo pipefail
cd "$(dirname "$0")/../.."
commit=971fdd4
arch=$1 llama=$(realpath "$2") out=$(realpath -m "$3") work=$PWD/build/first

git cat-file -e $commit || { echo "This checkout lacks $commit. Run \`git fetch --unshallow\`." >&2; exit 1; }
UV=$(realpath "$(command -v "${UV:-uv}")")
export UV
rm -rf "$work"
mkdir -p "$work/build"
git archive $commit | tar -x -C "$work"
[[ ! -d build/python ]] || ln -s ../../python "$work/build/python"
"$work/packaging/deb/libraries.sh" "$arch" "$llama" build/libraries
"$work/packaging/deb/build.sh" "$arch" 0.1.0 build/libraries "$out"
rm -rf "$work"
