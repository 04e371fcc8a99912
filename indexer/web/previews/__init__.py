"""What a link to a page shows before it is followed: the page's tags, and its card."""
