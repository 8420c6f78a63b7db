"""Traffic, parked cars and distant actors, drawn many at a time. Frames are as in `car`."""
