"""The gatekeeper threads, each the one owner of a bus, and their Linux back ends."""
