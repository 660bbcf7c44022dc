"""The games. Only `funfair.games.kit` is public; the games themselves are private."""
