"""The road network and the routes over it. It knows nothing of meshes, terrain or map files."""
