"""The protocol between two cabinets, free of I/O. docs/link-protocol.md describes it."""
