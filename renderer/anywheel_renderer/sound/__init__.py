"""Sounds made from numbers, and a speaker to play them. Only `voices` touches a device."""
