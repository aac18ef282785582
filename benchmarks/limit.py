"""The limit: pgbench running the statements of one hit. Run as a script on a site, it prints those statements."""

import itertools
import json
import re
import subprocess
import sys

TABLE_MARK, NUMBER_MARK, KEY_MARK = "@table", "@n", "@key"
CLIENTS = 16


def capture():
    """Make one hit in this process, and note what it sends to the database."""
    import django

    django.setup()
    from django.db import connection
    from django.test.utils import override_settings

    from accounts.authentication import issue_token
    from accounts.models import Player
    from tests.support.callers import Caller, InProcess, sit_and_bet
    from tests.support.stored import real_table, table_id

    statements = []

    def note(execute, sql, parameters, many, context):
        statements.append((sql, [None if value is None else str(value) for value in parameters or ()]))
        return execute(sql, parameters, many, context)

    with override_settings(ALLOWED_HOSTS=["*"], RATE_LIMITS={}):
        players = [Player.objects.create_superuser(f"limit{number}", None) for number in range(3)]
        callers = [Caller(InProcess(), token=issue_token(player)) for player in players]
        table = real_table(callers[0], "2S KD KC 9S 3S QD QC 9H 4S")
        sit_and_bet(table, *callers)
        with connection.execute_wrapper(note):
            assert callers[0].send("POST", f"{table}/hit", headers={"Idempotency-Key": KEY_MARK}).status_code == 200
    print(json.dumps({"table": table_id(table), "statements": statements}))


def _script(captured):
    """Each client has a table of its own, and each transaction new numbers for its events and a new key."""
    variables, lines = {}, []
    for sql, parameters in captured["statements"]:
        expressions = []
        for value in parameters:
            name = f"v{len(variables)}"
            expression = f":{name}"
            if value == captured["table"]:
                expression = "('limit-' || :client_id)"
            elif value == KEY_MARK:
                expression = "(:client_id || '-' || :n)"
            elif value.startswith("[{"):
                value = value.replace(f'"table_id":"{captured["table"]}"', f'"table_id":"{TABLE_MARK}"')
                value = re.sub(r'"number":(\d+),"at"', rf'"number":{NUMBER_MARK}\1,"at"', value)
                for mark, by in ((TABLE_MARK, "'limit-' || :client_id"), (NUMBER_MARK, ":n")):
                    expression = f"replace({expression}, '{mark}', {by})"
            variables[name] = value
            expressions.append(expression)
        lines.append(sql % tuple(expressions) + ";")
    token, *changes = lines
    return "\n".join([r"\set n :n + 1", token, "BEGIN;", *changes, "COMMIT;"]), variables


def prepare(postgres, site):
    """A function that runs pgbench for so many seconds, and gives the hits a second.

    It leaves rows that do not add up, so run it after the audit.
    """
    output = subprocess.check_output(
        [sys.executable, "-m", __name__], env=site.environment | {"BLACKJACK_LOG_REQUESTS": "off"}
    )
    captured = json.loads(output)
    site.query(
        "INSERT INTO tables_table (id, variant, practice, created_at, state, name, status, version, changed_at)"
        " SELECT 'limit-' || n, variant, practice, created_at, state, name, status, version, changed_at"
        f" FROM tables_table, generate_series(0, {CLIENTS}) n WHERE id = '{captured['table']}'"
    )
    script, variables = _script(captured)
    (site.folder / "hit.sql").write_text(script)
    command = [postgres.programs / "pgbench", "--no-vacuum", "--protocol=prepared", f"--client={CLIENTS}"]
    command += [f"--file={site.folder / 'hit.sql'}", *(f"--define={name}={value}" for name, value in variables.items())]
    first_numbers = itertools.count(0, 10**7)

    def hits_per_second(seconds):
        options = [f"--time={seconds}", f"--define=n={next(first_numbers)}"]
        report = subprocess.check_output([*command, *options, site.database_url], text=True)
        return float(re.search(r"tps = ([\d.]+)", report)[1])

    return hits_per_second


if __name__ == "__main__":
    capture()
