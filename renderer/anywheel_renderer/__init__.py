"""The renderer: scenes that read the stream of controls and draw with OpenGL."""
