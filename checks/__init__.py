"""Long checks that the usual test run leaves out. Each is `python -m checks.NAME`."""
