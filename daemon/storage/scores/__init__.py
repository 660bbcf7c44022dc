"""Every play and its score: in memory for the boards, and in an SQLite file."""
