"""The players and tables that the loads need. A little is played, and SQL multiplies it, so it does not add up."""

from typing import NamedTuple

PASSWORD = "a password for the benchmark"
SIGN_INS = 30
RULE_SETS = 15
WIDE_ROUNDS = 200
LEDGER_ROWS = 150_000
OLD_TABLES, OLD_ROUNDS = 3, 1000


class Scene(NamedTuple):
    table: str  # the bystander's
    tokens: dict[str, str]  # by role
    members: list[str]  # who have the password
    new_rules: list[str]
    wide_table: str


def _id(table):
    return table.removeprefix("/tables/")


def _multiply(site, name, where, copies, **changed):
    """Copy the matching rows. The SQL for a changed column may use `n`, the number of the copy."""
    with site.connect() as connection:
        if site.database_url:
            connection.execute("SET session_replication_role = replica")  # skips the checks of foreign keys
        columns = [each[0] for each in connection.execute(f"SELECT * FROM {name} LIMIT 0").description]
        values = {f'"{column}"': changed.get(column, f'"{column}"') for column in columns if column != "id"}
        connection.execute(
            f"WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {copies})"
            f" INSERT INTO {name} ({', '.join(values)}) SELECT {', '.join(values.values())}"
            f" FROM {name}, copies WHERE {where}"
        )


def _played_table(site, owner, seats, rounds):
    table = owner.open_table(players=[f"Seat {number}" for number in range(1, seats + 1)], hole_card=False)
    for _ in range(seats):
        view = owner.post(f"{table}/bet", amount=1)
    while view["turn"]:
        view = owner.post(f"{table}/stand")
    where = f"table_id = '{_id(table)}'"
    _multiply(site, "tables_round", where, rounds - 1, number="number + n")
    for name in ("tables_hand", "tables_bet"):
        _multiply(site, name, where, rounds - 1, round="round + n")
    return table


def build_scene(server, bystander_table):
    site = server.site
    players = {role: server.register(role) for role in ("odds", "downloads", "streams", "host")}
    members = [server.visitor.register("member0", password=PASSWORD).name]
    members += [server.register(f"member{number}").name for number in range(1, SIGN_INS)]
    site.query(
        "UPDATE accounts_player SET password = (SELECT password FROM accounts_player WHERE username = 'member0')"
        " WHERE username LIKE 'member%'"
    )
    downloader = "player_id = (SELECT id FROM accounts_player WHERE username = 'downloads')"
    _multiply(site, "accounts_transfer", downloader, LEDGER_ROWS, reference="NULL")
    new_rules = [players["odds"].open_table(decks=9 + number) for number in range(RULE_SETS)]
    tokens = {role: player.token for role, player in players.items()}
    return Scene(bystander_table, tokens, members, new_rules, _played_table(site, players["host"], 50, WIDE_ROUNDS))


class OldTables:
    """Big practice tables, which housekeeping finds once they are aged."""

    def __init__(self, server):
        self._site, owner = server.site, server.register()
        ids = [_id(_played_table(self._site, owner, 7, OLD_ROUNDS)) for _ in range(OLD_TABLES)]
        self._ids = ", ".join(f"'{each}'" for each in ids)
        _multiply(self._site, "tables_event", f"table_id IN ({self._ids})", OLD_ROUNDS - 1, number="number + 1000 * n")

    def age(self):
        self._site.query(f"UPDATE tables_table SET changed_at = '2000-01-01 00:00:00' WHERE id IN ({self._ids})")

    def count_rows(self):
        names = ("tables_event", "tables_round", "tables_hand", "tables_bet")
        counts = (self._site.query(f"SELECT count(*) FROM {name} WHERE table_id IN ({self._ids})") for name in names)
        return sum(rows[0][0] for rows in counts)
