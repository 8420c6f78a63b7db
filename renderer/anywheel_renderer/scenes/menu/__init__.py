"""The main menu, which sets a game up over a live drive, and the loop that runs one scene after another."""
