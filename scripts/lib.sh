# shellcheck shell=bash
#
# What every script starts with.  Source this file from bash.  It loads the
# functions in lib/ and makes a scratch folder, $work; on any exit it ends the
# script's children, stops the servers under that folder and removes it.

set -euo pipefail

repo=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# shellcheck source=lib/packages.sh
source "$repo/scripts/lib/packages.sh"
# shellcheck source=lib/build.sh
source "$repo/scripts/lib/build.sh"
# shellcheck source=lib/servers.sh
source "$repo/scripts/lib/servers.sh"
# shellcheck source=lib/results.sh
source "$repo/scripts/lib/results.sh"

say() {
	printf '==> %s\n' "$*" >&2
}

die() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
	exit 1
}

# Prints the calling script's opening comment.
usage() {
	sed -n '2,/^$/s/^# \?//p' "$0"
}

# Runs a command, and shows its output only if it fails.
quietly() {
	local output
	output=$("$@" 2>&1 </dev/null) && return
	printf '%s\n' "$output" >&2
	return 1
}

# Users

# PostgreSQL refuses to run as root, so root's servers run as nobody.
if ((EUID == 0)); then
	as_root=()
	as_server=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
	cache=/var/cache/bloomfilter
else
	as_root=(sudo)
	as_server=()
	cache=${XDG_CACHE_HOME:-$HOME/.cache}/bloomfilter
fi
cache=${BLOOMFILTER_CACHE:-$cache}

# Makes folders that only the servers' user can enter.
server_mkdir() {
	mkdir -m 700 "$@"
	((EUID != 0)) || chown nobody: "$@"
}

# server_copy FROM TO: copies a folder, for the servers' user to write in.
server_copy() {
	server_mkdir "$2"
	unprivileged "$2" cp -R "$1/." .
}

# unprivileged FOLDER COMMAND...: runs a command there as the servers' user.
unprivileged() {
	"${as_server[@]}" env --chdir="$1" HOME="$1" "${@:2}"
}

# Cleaning up

descendants() {
	local child
	for child in $(pgrep -P "$1"); do
		echo "$child"
		descendants "$child"
	done
}

clean_up() {
	local pid pids
	trap '' INT TERM HUP PIPE
	set +e
	mapfile -t pids < <(descendants "$script_pid" 2>/dev/null)
	kill "${pids[@]}" 2>/dev/null
	# A postmaster leaves its parent; SIGQUIT is its immediate shutdown.
	while read -r pid; do
		"${as_server[@]}" kill -QUIT "$pid" 2>/dev/null && pids+=("$pid")
	done < <(find "$work" -name postmaster.pid -exec head -qn1 {} +)
	for _ in {1..100}; do
		ps -o stat= -p "${pids[*]}" 2>/dev/null | grep -qv Z || break
		sleep 0.1
	done
	rm -rf "$work"
}

# No setting of the caller's may lead a client to some other server.
for variable in $(compgen -e -X '!PG[A-Z]*'); do
	unset "$variable"
done

# Not $$, which in a subshell is the parent, whose other children are not ours.
script_pid=$BASHPID

umask 022
work=$(mktemp -d -t bloomfilter.XXXXXX)
trap clean_up EXIT
chmod 755 "$work"
