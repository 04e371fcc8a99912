"""Everything that orbview asks of the ATProto network. Nothing that comes back is trusted."""
