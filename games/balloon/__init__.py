"""The balloon card game."""
