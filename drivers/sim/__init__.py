"""Models of the chips. They sit below the buses, so the real drivers run on top of them."""
