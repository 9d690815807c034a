#!/usr/bin/env bash
# Runs a command, as root, so that it can start arm64 programs: emulate.sh COMMAND...
set -euo pipefail
if arch-test arm64 >/dev/null; then
  exec "$@"
fi

# Nothing has registered QEMU with the kernel, as in a container. A user namespace has a register of its own.
IFS=: read -r _ name kind offset magic mask _ < <(grep '^:' /usr/lib/binfmt.d/qemu-aarch64.conf)
rule=":$name:$kind:$offset:$magic:$mask:$(command -v qemu-aarch64-static):F"

# Only a process outside the namespace may map all of its users.
(
  until [[ $(readlink /proc/$$/ns/user) != "$(readlink /proc/self/ns/user)" ]]; do sleep 0.05; done
  for map in uid_map gid_map; do echo 0 0 65536 >/proc/$$/$map; done
) &
exec unshare --user --mount --keep-caps sh -ec '
  while [ -z "$(cat /proc/self/gid_map)" ]; do sleep 0.05; done
  mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc
  printf %s "$0" >/proc/sys/fs/binfmt_misc/register
  exec "$@"' "$rule" "$@"
