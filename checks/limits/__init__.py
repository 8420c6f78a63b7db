"""Oversized maps are refused quickly, and in little memory."""
