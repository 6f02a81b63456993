"""Bringing up a real board: its firmware, its first check, and a Raspberry Pi's own process."""
