"""Files that zdice writes: the user's own, and the cache."""
