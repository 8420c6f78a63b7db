"""Meshes, shapes and transforms, with no OpenGL."""
