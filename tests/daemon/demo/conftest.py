from panel_support import browser  # noqa: F401
