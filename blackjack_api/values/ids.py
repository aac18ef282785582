"""The formats of table ids and of apps' external ids. The ledger knows nothing of a table but its id."""

import re

MAX_ID_LENGTH = 64
TABLE_ID = f"[-A-Za-z0-9_]{{1,{MAX_ID_LENGTH}}}"
ME = "@me"  # stands for the caller's own table
TABLE_ID_OR_ME = f"{TABLE_ID}|@[Mm][Ee]"
RESERVED = "--"  # only in the ids that the service gives to players' own tables and to copies
SOLO_PREFIX = f"own{RESERVED}p"


def solo_id(player: int) -> str:
    return f"{SOLO_PREFIX}{player}"


APP_KEY_PREFIX = "bjk_"
PLAYER_HEADER = "Blackjack-Player"
MAX_EXTERNAL_ID_LENGTH = 128
EXTERNAL_ID = f"[ -~]{{1,{MAX_EXTERNAL_ID_LENGTH}}}"
# In a path that has been decoded, this stands for the %2F in an external id, which would otherwise divide it.
ESCAPED_SLASH = "\N{DIVISION SLASH}"


def parse_external_id(text: str) -> str:
    """Validate an external id. Spaces around it are dropped, since a header could not carry them."""
    if not re.fullmatch(EXTERNAL_ID, external_id := text.strip(" ")):
        raise ValueError(f"An external id is 1 to {MAX_EXTERNAL_ID_LENGTH} printable ASCII characters.")
    return external_id
