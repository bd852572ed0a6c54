# shellcheck shell=bash disable=SC2154 # lib.sh sets the variables
#
# Builds the extension into a temporary mirror of an installation.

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

# install_extension SOURCE: builds it, and installs it where PG_CONFIG says.
install_extension() {
	local build
	say "Building for $("$PG_CONFIG" --version)"
	build=$(mktemp -d "$work/build.XXX")
	make -s -j"$(nproc)" -C "$build" -f "$1/Makefile" with_llvm=no install >&2 ||
		die "the build failed"
}

# Builds the extension and installs it in a new mirror of the installation.
stage_extension() {
	need_postgres
	[[ -d $work/tree ]] || copy_tree
	mirror_postgres
	install_extension "$work/tree"
}

# test_programs PG_CONFIG: prints the folder that holds regress/ and isolation/.
test_programs() {
	echo "$("$1" --pkglibdir)/pgxs/src/test"
}
