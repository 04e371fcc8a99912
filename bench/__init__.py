"""Benchmarks: `make bench`, or `make bench ARGS=NAME` for one."""
