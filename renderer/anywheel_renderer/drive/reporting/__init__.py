"""Each seat's car as the hub's `Vehicle`. It reads the drive's state, and changes nothing."""
