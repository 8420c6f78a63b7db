"""The other road users of a drive. docs/contributing/traffic.md says how they work."""
