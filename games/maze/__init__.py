"""Tilt Maze."""
