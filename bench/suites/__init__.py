"""One module for each suite, with its method and a run(bench) function."""
