"""The short courses that are made for races: wide, walled, and about a minute round."""
