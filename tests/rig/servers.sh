#!/usr/bin/env bash
# Installs the servers that the links are tested against, each apart from Harken's own packages.
# `servers.sh` installs the quick ones; `servers.sh all` also the slow ones, which takes micromamba.
set -euo pipefail
cd "$(dirname "$0")/../.."
servers=.venv/servers

# This environment sees Harken's packages behind its own, so that llama.cpp is not compiled twice.
[[ -x $servers/python/bin/pip ]] || .venv/bin/python -m venv $servers/python
packages='import sysconfig; print(sysconfig.get_path("purelib"))'
.venv/bin/python -c "$packages" >"$($servers/python/bin/python -c "$packages")/harken.pth"
$servers/python/bin/pip install --quiet 'llama-cpp-python[server]' wyoming-piper==2.5.2

[[ ${1:-} == all ]] || exit 0
command -v micromamba >/dev/null || { echo "Install micromamba first: https://mamba.readthedocs.io" >&2; exit 1; }
command -v mpd >/dev/null || { echo "Install MPD first: sudo apt install --no-install-recommends mpd" >&2; exit 1; }
conda() { [[ -d $servers/$1/conda-meta ]] || micromamba create --yes --quiet --prefix "$PWD/$servers/$1" --channel conda-forge "${@:2}"; }
# faster-whisper passes an argument that Harken's own PyAV no longer takes.
$servers/python/bin/pip install --quiet --no-warn-conflicts wyoming-faster-whisper==3.8.1 'av<19'
conda llama.cpp 'llama.cpp=*=cpu*'
conda ollama 'ollama=0.24.*=cpu*'
conda home-assistant python=3.14 pip
# The rest are what its conversation, network and MQTT integrations ask for.
$servers/home-assistant/bin/python -m pip install --quiet homeassistant==2026.12.4 \
  aiohasupervisor==0.11.0 gazetteer-matcher==1.1.0 hassil==3.13.1 home-assistant-intents==2026.12.1 ifaddr==0.2.0 paho-mqtt==2.1.0
