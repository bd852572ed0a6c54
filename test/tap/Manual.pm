# Reads the examples out of a Markdown page, and runs them.
#
# Every sql block is an example.  A text block directly after one is its output,
# in which "..." stands for any part of a line or, alone, for any lines.  A sh
# block is an example only if it has such an output.
package Manual;

use strict;
use warnings;

use Exporter 'import';
use IPC::Run;
use PostgreSQL::Test::Utils;

our @EXPORT_OK = qw(examples_of run_examples output_matches);

# Returns a hash for each example: its language, code, output and line.
sub examples_of
{
	my ($page) = @_;
	my $text = slurp_file($page);
	my @examples;

	while (
		$text =~ m{ ^```(?<language>\w*)\n (?<code>.*?) ^```\n
		            (?: \n* ```text\n (?<output>.*?) ^```\n )? }gmsx)
	{
		my %found = %+;
		my $line = 1 + (substr($text, 0, $-[0]) =~ tr/\n//);

		push @examples, { %found, line => $line }
		  if $found{language} eq 'sql'
		  || ($found{language} eq 'sh' && defined $found{output});
	}
	return @examples;
}

sub as_psql_input
{
	my ($example) = @_;

	return $example->{code} if $example->{language} eq 'sql';
	my $script = PostgreSQL::Test::Utils::tempdir() . '/example.sh';
	append_to_file($script, $example->{code});
	return "\\! sh -e '$script'\n";
}

# Runs the examples in one session, and returns what each printed.
sub run_examples
{
	my ($node, $database, @examples) = @_;
	my $separator = 'end of the example';
	my $input = join '',
	  map { as_psql_input($_) . "\\echo $separator\n" } @examples;

	local @ENV{qw(PGHOST PGPORT PGDATABASE)} =
	  ($node->host, $node->port, $database);
	# The server's programs, then the Python that has the system's modules.
	local $ENV{PATH} = $node->config_data('--bindir') . ':/usr/bin:/bin';
	IPC::Run::run([ 'psql', '-Xq', '--pset=footer=off' ],
		'<', \$input, '>&', \my $output);

	my @outputs = split /^$separator\n/m, $output, -1;
	die "psql stopped early:\n$output" if @outputs <= @examples;
	return @outputs[ 0 .. $#examples ];
}

# Drops what depends on the widths of the columns.
sub significant_lines
{
	my ($text) = @_;

	return map { join ' ', split ' ', s/-{3,}/---/gr } grep { /\S/ }
	  split /\n/, $text;
}

sub output_matches
{
	my ($actual, $shown) = @_;

	return $actual !~ /^(?:psql:.*)?(?:ERROR|FATAL|WARNING|error):|^invalid command/m
	  unless defined $shown;

	my $pattern = join '',
	  map { $_ eq '...' ? '(?:.*\n)*' : quotemeta($_) =~ s/(?:\\\.){3}/.*/gr . '\n' }
	  significant_lines($shown);
	return join('', map { "$_\n" } significant_lines($actual)) =~ /\A$pattern\z/;
}

1;
