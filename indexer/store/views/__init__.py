"""The queries behind the API. None of them returns anything of a hidden score or player."""
