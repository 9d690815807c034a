#!/bin/bash
# The installed command. What looks at the service's files or hardware does so as the service's user.
program=/opt/harken/bin/harken
export_folders() {
  export CONFIGURATION_DIRECTORY=/etc/harken CACHE_DIRECTORY=/var/cache/harken HARKEN_BOOT_DIRECTORY=/boot/firmware
}

case $1 in
doctor | models | selftest) ;;
demo | explain) export_folders ;&
*) exec $program "$@" ;;
esac

export_folders
[[ " $* " != *" --help "* && " $* " != *" -h "* ]] || exec $program "$@"
export STATE_DIRECTORY=/var/lib/harken RUNTIME_DIRECTORY=/run/harken HOME=/var/lib/harken
[[ $(id -un) != harken ]] || exec $program "$@"
if ((EUID != 0)); then
  echo "Error: \`harken $1\` runs as the service's user. Run it with sudo." >&2
  exit 1
fi

# Beyond the service's groups: one to read the journal, and one to ask a Pi's firmware about its power.
groups=$(id -G harken | tr ' ' ,),$(getent group systemd-journal video | cut -d: -f3 | paste -sd,)
as_service=(nice -n -5 setpriv --reuid=harken --regid=harken --groups="$groups" --no-new-privs)
"${as_service[@]}" test -r "$PWD" || cd /

# The test needs the sound card, the pins and the memory that the service holds.
if [[ $1 == selftest ]] && systemctl is-active harken | grep -qx 'active\|activating'; then
  trap 'systemctl --no-block start harken' EXIT
  systemctl stop harken
fi
"${as_service[@]}" $program "$@"
