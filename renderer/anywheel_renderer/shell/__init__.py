"""What every scene shares: the window, the loop, the link to the hub and the output files."""
