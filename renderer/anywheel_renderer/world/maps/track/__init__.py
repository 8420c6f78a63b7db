"""One road from a file: a race track or a GPX route."""
