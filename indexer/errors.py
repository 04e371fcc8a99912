class UserError(Exception):
    """Something the person at the terminal can fix. The message names the cause."""
