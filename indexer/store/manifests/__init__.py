"""Each site's manifest: the operator's files, the fetched copy, and which one is in force."""
