# shellcheck shell=bash disable=SC2154 # lib.sh sets the variables
#
# Counts and prints the results of checks.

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
