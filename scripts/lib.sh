# shellcheck shell=bash
#
# Functions that the scripts share.  Source this file from bash.  It makes a
# scratch folder, $work; on any exit it ends the script's children, stops the
# servers under that folder and removes it.

set -euo pipefail

repo=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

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

# Packages

apt_get() {
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 \
		apt-get -q -y -o DPkg::Lock::Timeout=600 "$@"
}

# One unreachable repository is no reason to stop: an install will say so if
# it needed that one.
apt_update() {
	quietly apt_get update || true
}

# Installs those of the named Debian packages that are missing.  Other systems
# must have the equivalents already.
need_packages() {
	local package missing=() status=0
	local no_cluster=/etc/postgresql-common/createcluster.d/bloomfilter-$$.conf

	command -v dpkg-query >/dev/null || return 0
	for package; do
		[[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
			missing+=("$package")
	done
	((${#missing[@]})) || return 0

	say "Installing ${missing[*]}"
	apt_update
	# Without this, the server's package creates and starts a cluster.
	echo 'create_main_cluster = false' |
		"${as_root[@]}" install -D -m 644 /dev/stdin "$no_cluster"
	quietly apt_get install --no-install-recommends "${missing[@]}" || status=$?
	"${as_root[@]}" rm "$no_cluster"
	((status == 0)) || die "could not install ${missing[*]}"
}

# cached NAME COMMAND...: sets $prefix to a folder in the cache, which COMMAND
# fills the first time.
cached() {
	prefix=$cache/$1
	mkdir -p "$cache"
	{
		flock 9
		if [[ ! -e $prefix/.complete ]]; then
			rm -rf "$prefix"
			"${@:2}"
			touch "$prefix/.complete"
		fi
	} 9>"$prefix.lock"
}

# Installs a package of conda-forge's in $prefix.
conda_create() {
	command -v micromamba >/dev/null || die "$1 comes from conda-forge: install micromamba"
	say "Fetching $1 from conda-forge"
	quietly micromamba create --yes --root-prefix "$cache/mamba" --prefix "$prefix" \
		--override-channels --channel conda-forge "$1"
}

# Prints the major version of the newest server that Debian's packages have
# installed, or else of the one that they offer.
system_version() {
	local installed
	installed=$(compgen -G '/usr/lib/postgresql/*/bin/postgres' | cut -d/ -f5 | sort -n | tail -1)
	if [[ $installed ]]; then
		echo "$installed"
	else
		apt_update
		apt-cache depends postgresql | sed -n 's/.*Depends: postgresql-\([0-9]*\)$/\1/p'
	fi
}

# Sets PG_CONFIG, unless the caller has, and installs what a build needs.
need_postgres() {
	local version

	if [[ ! ${PG_CONFIG:-} ]]; then
		if [[ -x $(pg_config --bindir 2>/dev/null)/postgres ]]; then
			PG_CONFIG=$(pg_config --bindir)/pg_config
		else
			version=$(system_version) || die "found no PostgreSQL server: set PG_CONFIG"
			PG_CONFIG=/usr/lib/postgresql/$version/bin/pg_config
		fi
	fi
	if [[ $PG_CONFIG =~ ^/usr/lib/postgresql/([0-9]+)/ ]]; then
		version=${BASH_REMATCH[1]}
		need_packages "postgresql-$version" "postgresql-server-dev-$version"
	fi
	need_packages gcc libc6-dev make procps libxxhash-dev
	command -v "$PG_CONFIG" >/dev/null || die "PG_CONFIG is \"$PG_CONFIG\", which is not a program"
	export PG_CONFIG
}

# Building

# Copies the sources to $work/tree, which the servers' user can read wherever
# the checkout is.  Leaves out what an earlier build made.
copy_tree() {
	mkdir "$work/tree"
	tar -C "$repo" -c --exclude={.git,'*.o','*.bc','*.so',./results,./output_iso} . |
		tar -C "$work/tree" -x --no-same-owner
	chmod -R a+rX "$work/tree"
}

# Mirrors PG_CONFIG's installation under $stage, without this extension, and
# points PATH and PG_CONFIG at the mirror.  PostgreSQL finds its files relative
# to its programs, so those are copied and the rest is linked.
mirror_postgres() {
	local bindir dir
	bindir=$("$PG_CONFIG" --bindir)
	stage=$(mktemp -d "$work/stage.XXX")
	chmod 755 "$stage"

	mkdir -p "$stage$bindir"
	cp -RL "$bindir/." "$stage$bindir"
	for dir in "$("$PG_CONFIG" --pkglibdir)" "$("$PG_CONFIG" --sharedir)"; do
		mkdir -p "$stage$dir"
		cp -Rs "$dir/." "$stage$dir"
		find "$stage$dir" -name 'bloomfilter*' -prune -exec rm -r {} +
	done
	for dir in "$("$PG_CONFIG" --libdir)" "$("$PG_CONFIG" --includedir)"; do
		mkdir -p "$stage${dir%/*}"
		[[ -e $stage$dir ]] || ln -s "$dir" "$stage$dir"
	done
	export PATH=$stage$bindir:$PATH PG_CONFIG=$stage$bindir/pg_config
}

# Builds the extension and installs it in a new mirror of the installation.
stage_extension() {
	local build
	need_postgres
	say "Building for $("$PG_CONFIG" --version)"
	[[ -d $work/tree ]] || copy_tree
	mirror_postgres
	build=$(mktemp -d "$work/build.XXX")
	make -s -j"$(nproc)" -C "$build" -f "$work/tree/Makefile" with_llvm=no install >&2 ||
		die "the build failed"
}

# test_programs PG_CONFIG: prints the folder that holds regress/ and isolation/.
test_programs() {
	echo "$("$1" --pkglibdir)/pgxs/src/test"
}

# Servers

# init_server FOLDER [OPTION]...: makes a cluster in FOLDER/data that listens
# only on a socket in FOLDER, which no other user can enter.
init_server() {
	server_mkdir "$1"
	quietly unprivileged "$1" initdb --no-sync --auth=trust --username=postgres \
		--encoding=UTF8 --no-locale "${@:2}" data || die "initdb failed"
	cat >>"$1/data/postgresql.conf" <<-CONF
		listen_addresses = ''
		unix_socket_directories = '$1'
		port = 5432
		fsync = off
	CONF
}

# start_server FOLDER [NAME=VALUE]...: starts the cluster there, making it if
# need be, and points libpq's variables at it.  Its log is FOLDER/server.log.
# SERVER_PROGRAM, if set, is run in place of postgres.
start_server() {
	local dir=$1 setting value
	[[ -d $dir ]] || init_server "$dir"
	for setting in "${@:2}"; do
		[[ $setting == *=* ]] || die "\"$setting\" is not of the form name=value"
		value=${setting#*=}
		value=${value//\\/\\\\}
		printf "%s = '%s'\n" "${setting%%=*}" "${value//\'/\'\'}"
	done >>"$dir/data/postgresql.conf"
	if ! quietly unprivileged "$dir" pg_ctl start -t 300 -D "$dir/data" -l server.log \
		${SERVER_PROGRAM:+-p "$SERVER_PROGRAM"}; then
		cat "$dir/server.log" >&2
		die "the server did not start"
	fi
	export PGHOST=$dir PGPORT=5432 PGUSER=postgres PGDATABASE=postgres PGDATA=$dir/data
}

# stop_server FOLDER
stop_server() {
	quietly unprivileged "$1" pg_ctl stop -t 300 -D "$1/data"
}

# crashes LOG: prints what a server's log says of crashes, failed assertions
# and Valgrind's findings; succeeds if there is any.
crashes() {
	grep -E -A12 -m10 'TRAP:|PANIC:|was terminated by signal|VALGRIND-BEGIN' "$1"
}

# Counting results

passed=0
failed=0

# record STATUS NAME: counts one result; 0 is a pass.
record() {
	if (($1 == 0)); then
		passed=$((passed + 1))
		echo "ok      $2"
	else
		failed=$((failed + 1))
		echo "FAILED  $2"
	fi
}

# check NAME COMMAND...: counts the command as one result.  It runs in a
# subshell that stops at its first error, which "if" or "||" would prevent.
check() {
	local status
	set +e
	(
		set -e
		"${@:2}"
	)
	status=$?
	set -e
	record "$status" "$1"
}

# tally NAME COMMAND...: adds the totals that another script ends with, or
# counts it as one result if it prints none.
tally() {
	local status=0 start=$SECONDS good=0 bad=0
	say "$1"
	"${@:2}" 2>&1 </dev/null | tee "$work/tally.log" || status=$?
	if [[ $(tail -n 1 "$work/tally.log") =~ ^([0-9]+)\ passed,\ ([0-9]+)\ failed$ ]]; then
		good=${BASH_REMATCH[1]} bad=${BASH_REMATCH[2]}
	fi
	passed=$((passed + good - (status == 0 && good > 0)))
	failed=$((failed + bad - (status != 0 && bad > 0)))
	record "$status" "$1 ($((SECONDS - start)) s)"
}

# Prints the totals and exits, with success if something ran and all passed.
finish() {
	echo "$passed passed, $failed failed"
	exit $((failed > 0 || passed == 0))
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
