"""What a score is and what can be said of it. No I/O."""
