"""Titles for the strategy charts that supplement the main one."""

from collections.abc import Mapping

from tables.odds.strategy import BY_HOLE_CARD, BY_SIZE, DOUBLED, FREE, LABELS, Chart


def with_titles(charts: Mapping[str, Chart]) -> dict[str, Chart]:
    titles = {DOUBLED: "A doubled hand", FREE: "A hand with only the house's money"}
    titles |= {BY_HOLE_CARD.format(label): f"The dealer's second card is {label}" for label in LABELS.values()}
    sizes = [size for size in range(2, 22) if BY_SIZE.format(size) in charts]
    titles |= {BY_SIZE.format(size): f"A hand of {size} cards{' or more' * (size == sizes[-1])}" for size in sizes}
    return {titles.get(name, name): chart for name, chart in charts.items()}
