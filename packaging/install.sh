#!/usr/bin/env bash
# Installs the service as the package would, from wheels built here: install.sh PYTHON WHEELS_FOLDER
set -euo pipefail
python=$1 wheels=$2 here=$(dirname "$0")
umask 022

case $python in /home/* | /root/*)
  echo "Error: The service cannot run $python, in a home folder. Run \`make clean install PYTHON=/usr/bin/python3\`." >&2
  exit 1
  ;;
esac

# Like dpkg, this tells the script that finishes the work whether there was an earlier version.
earlier=
if [[ -e /usr/lib/systemd/system/harken.service ]]; then
  earlier=some
  "$here/deb/DEBIAN/prerm" upgrade
fi
"$python" -m venv --clear /opt/harken
/opt/harken/bin/pip install --quiet --no-index --no-deps "$wheels"/*.whl
"$here/system.sh" /
[[ ! -f /etc/nv_tegra_release ]] || install -Dm 644 "$here/jetson.conf" /usr/lib/systemd/system/harken.service.d/jetson.conf
"$here/deb/DEBIAN/postinst" configure "$earlier"
