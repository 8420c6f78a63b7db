"""The measures of driving and of sickness, as pure functions. docs/measures.md defines them."""
