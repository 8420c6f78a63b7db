"""The `anywheel` command."""
