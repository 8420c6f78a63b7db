"""A world's road network for people to read: as a picture, and as a table of lanes."""
