"""The sockets and serial ports that carry samples in and snapshots out."""
