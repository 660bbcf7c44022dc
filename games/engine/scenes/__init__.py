"""The engine's states: one for each `screen` of the status."""
