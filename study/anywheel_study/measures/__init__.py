"""The measures of driving and of sickness, as pure functions. docs/reference/measures.md defines them."""
