"""Worlds from OpenDRIVE files, which keep their coordinates and their ids."""
