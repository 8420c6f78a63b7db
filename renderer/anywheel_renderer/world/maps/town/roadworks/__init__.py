"""The parts of a town's paving: outlines on the map first, then triangles."""
