"""Simon."""
