"""A mobile tower crane in a yard of crates."""
