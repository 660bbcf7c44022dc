"""Whack-a-Mole: hit each button while it is lit."""
