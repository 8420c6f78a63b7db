"""The paver, which turns a road network into the triangles that are drawn and driven on."""
