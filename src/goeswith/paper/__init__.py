"""The methods of Sun et al. (SIGIR 2022), on the same protocols as goeswith's own."""

METHODS = {}
