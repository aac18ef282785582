"""The base of the API, on DRF. It knows nothing of players' money or of cards."""
