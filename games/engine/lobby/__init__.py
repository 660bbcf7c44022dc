"""What the cabinet itself shows, around the plays. Like a game, it has no clock and no I/O."""
