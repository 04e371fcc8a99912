"""Benchmarks: `make bench`, or `python -m bench.NAME` for one."""
