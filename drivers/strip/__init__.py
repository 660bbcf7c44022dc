"""Strips of coloured LEDs."""
