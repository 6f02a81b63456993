"""Carries signals between a controller and its equipment."""
