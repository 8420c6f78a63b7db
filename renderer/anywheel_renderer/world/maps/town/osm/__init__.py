"""OpenStreetMap's files, tags and shapes."""
