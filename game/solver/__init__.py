"""What the open numbers prove: by one number, by two, or exactly."""
