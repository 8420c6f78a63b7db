"""A town from an OpenStreetMap file: read it, plan its streets, pave them, then fill the land between."""
