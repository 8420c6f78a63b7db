"""The hub's forces, on a real kernel."""
