"""Compares the checkout with an installed copy of a commit, taking turns with it in one run."""
