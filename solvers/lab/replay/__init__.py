"""Record a search, and put it into words."""
