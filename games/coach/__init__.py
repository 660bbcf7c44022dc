"""Coach: take command of a radio boat, and keep its crew from mutiny."""
