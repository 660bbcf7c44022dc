"""The program. Private: scripts use the command line, the config and the control socket."""

VERSION = "1.0.0"
