"""Reads sites' manifests, from any bytes and from the operator's folder. See docs/manifests.md."""
