"""What a race or a time trial shows: its lobby, instruments, gates, ghosts and results."""
