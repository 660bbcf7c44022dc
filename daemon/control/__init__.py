"""The control socket. The `.varlink` files beside this one are its reference."""
