# shellcheck shell=bash disable=SC2154 # lib.sh sets the variables
#
# Installs packages, and finds the PostgreSQL to build for.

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
