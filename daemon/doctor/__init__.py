"""Finds what stops a cabinet, and says how to mend it."""
