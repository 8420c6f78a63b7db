"""The driving tasks of a study: their rules, their log, their scenery and a scripted driver."""
