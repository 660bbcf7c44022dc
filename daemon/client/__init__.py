"""The control socket's client, for the CLI, the panel and the MQTT bridge."""
