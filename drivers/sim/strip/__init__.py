"""Simulated strips of coloured LEDs."""
