#!/usr/bin/env bash
# Prepares this checkout on Debian, Ubuntu or Raspberry Pi OS: `setup.sh run`, or `setup.sh test` for more.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(build-essential cmake pkg-config portaudio19-dev libsystemd-dev libatomic1 libasound2-plugins tzdata)
extras=()
if [[ ${1:-run} == test ]]; then
  packages+=(pulseaudio pulseaudio-utils espeak-ng systemd-container git tmux)
  extras+=(dev)
fi
if grep -qs 'Raspberry Pi' /proc/device-tree/model; then
  packages+=(liblgpio-dev swig)
  extras+=(pi)
fi

python=${PYTHON:-python3}
if command -v "$python" >/dev/null && ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
  python=python3.11 # Ubuntu 22.04 has it beside its own 3.10.
fi
# A Python from anywhere but the system brings its own headers and venv module.
[[ $(command -v "$python" || echo /usr/bin/) != /usr/bin/* ]] || packages+=("$python" "$python-dev" "$python-venv")

missing=()
for package in "${packages[@]}"; do
  [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
if ((${#missing[@]})); then
  echo "==> Installing ${missing[*]}"
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update
  "${as_root[@]}" apt-get install --yes --no-install-recommends "${missing[@]}"
fi

[[ -x .venv/bin/pip ]] || "$python" -m venv .venv

echo "==> Installing Python packages. The first time, llama.cpp is compiled, which takes minutes."
# The image and audio encoders are never used. pip keeps the wheel for the next time.
export CMAKE_ARGS="-DLLAVA_BUILD=OFF ${CMAKE_ARGS:-}" CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
.venv/bin/pip install --constraint packaging/constraints.txt --editable ".${extras[*]:+[$(IFS=,; echo "${extras[*]}")]}"
