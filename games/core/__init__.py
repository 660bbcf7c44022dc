"""What the kit, the engine and the drivers all stand on. No game imports it."""
