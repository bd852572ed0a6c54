# shellcheck shell=bash
#
# Starts and stops throw-away servers.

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
