"""A two-wheeled robot in an arena, driven by a person or by a short program."""
