"""The courses of the driving tasks, and their settings."""
