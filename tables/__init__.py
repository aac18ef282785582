import blackjack_api.released_names  # noqa: F401
