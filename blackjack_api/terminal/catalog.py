"""What the server says of its games and side bets in `GET /variants`. The terminal itself knows none of them."""

from typing import Any

from blackjack_api.client import TableView, Variants


class Catalog:
    def __init__(self, variants: Variants) -> None:
        self.games = {game.name: game for game in variants.results}
        self.side_bets = {bet.name: bet for bet in variants.side_bets}
        self.line_titles = {(bet.name, line.name): line.title for bet in variants.side_bets for line in bet.lines}

    def offered_side_bets(self, view: TableView) -> dict[str, str]:
        """Return the titles of a table's side bets, by name."""
        return {name: self.side_bets[name].title for name in view.rules.get("side_bets", ())}

    def with_titles(self, data: Any, variant: str) -> Any:
        """Copy the JSON of a view or an event, with titles in place of the names of side bets, lines and bonuses."""
        match data:
            case {"name": name, "line": line} if name in self.side_bets:
                return data | {"name": self.side_bets[name].title, "line": self.line_titles.get((name, line), line)}
            case {"bonus": str(name)}:
                titles = {bonus.name: bonus.title for bonus in self.games[variant].bonuses}
                return data | {"bonus": titles.get(name, name)}
            case dict():
                return {key: self.with_titles(value, variant) for key, value in data.items()}
            case list():
                return [self.with_titles(each, variant) for each in data]
        return data
