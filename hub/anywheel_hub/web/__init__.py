"""The hub's pages and WebSockets."""
