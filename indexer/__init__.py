"""The service: indexes scores from the network, verifies them and serves the boards.

Nothing in this package is public API; its commands, settings and routes are.
"""
