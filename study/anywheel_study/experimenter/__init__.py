"""The experimenter's page: the trial live, with pause, repeat and notes."""
