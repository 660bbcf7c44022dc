"""Finds the games, in packages and in files, and reads their tables in the config."""
