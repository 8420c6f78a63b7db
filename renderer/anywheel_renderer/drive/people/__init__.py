"""People who walk the pavements and use the crossings. They read no clock, and all their chance is seeded."""
