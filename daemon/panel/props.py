"""What a player at a real cabinet holds or sees, and the page has to supply."""


def props() -> dict[str, object]:
    return {}
