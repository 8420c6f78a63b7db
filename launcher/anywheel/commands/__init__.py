"""One module for each command. Each imports its part lazily, so that the others start fast."""
