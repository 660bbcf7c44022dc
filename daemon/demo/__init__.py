"""`funfair demo`: simulated cabinets, their pages, and a local broker."""
