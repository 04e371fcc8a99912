"""Surfaces: which cells touch which. Rules and solvers see nothing else of a board's shape."""
