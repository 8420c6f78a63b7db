"""The drive's rules: actors in a world, under a mode. It has no picture, clock or socket.

A `DriveSpec` describes a `Drive`, which takes fixed steps and yields a `DriveState`. `scenes/drive` shows it.
"""
