#!/usr/bin/env bash
# Puts the package together: build.sh arm64|amd64 VERSION LIBRARIES_FOLDER FILE
set -euo pipefail
cd "$(dirname "$0")/../.."
arch=$1 version=$2 libraries=$3 out=$4
umask 022

work=$(mktemp -d build/deb.XXXXXX)
trap 'rm -rf "$work"' EXIT
root=$work/root home=$work/root/opt/harken

# From a copy, because setuptools would keep deleted modules in the checkout's build folder and ship them.
mkdir -p "$work/source" "$home/bin" "$(dirname "$out")"
cp -rL pyproject.toml README.md LICENSE src "$work/source"
"${UV:-uv}" pip install --quiet --no-deps --no-cache --target "$home/lib" "$work/source"
packaging/deb/compile.sh "$home/lib"
rm -f "$home"/lib/{.lock,harken-*.dist-info/direct_url.json}
sed '1c#!/opt/harken/bin/python -I' "$home/lib/bin/harken" | install -m 755 /dev/stdin "$home/bin/harken"
rm -r "$home/lib/bin"
cp -al "$libraries"/. "$home/lib"

# A virtual environment that also sees Debian's PyAudio and systemd modules.
ln -s /usr/bin/python3.13 "$home/bin/python"
printf '%s\n' 'home = /usr/bin' 'include-system-site-packages = true' >"$home/pyvenv.cfg"
echo /opt/harken/lib | install -Dm 644 /dev/stdin "$home/lib/python3.13/site-packages/harken.pth"

packaging/system.sh "$root"
# Not a conffile. dpkg would stop an upgrade to ask about the owner's edits whenever a comment here had changed.
mv "$root/etc/harken/harken.toml" "$root/usr/share/harken"
install -Dm 644 LICENSE "$root/usr/share/doc/harken/copyright"
cp -r docs/*.md docs/images docs/examples CHANGELOG.md "$root/usr/share/doc/harken"
cp -r packaging/deb/DEBIAN "$root"
cat >>"$root/DEBIAN/control" <<CONTROL
Version: $version
Architecture: $arch
Installed-Size: $(du -sk "$root" | cut -f1)
CONTROL
chmod -R u=rwX,go=rX "$root"
dpkg-deb --root-owner-group -Zzstd -z3 --build "$root" "$work/harken.deb" >/dev/null
mv "$work/harken.deb" "$out"
echo "Wrote $out"
