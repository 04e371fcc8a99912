"""The sites that have scores, their games and their manifests."""
