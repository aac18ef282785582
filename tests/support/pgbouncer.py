"""A real PgBouncer in transaction mode, in front of a site's database."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

from scripts.postgres import free_port
from tests.support.servers import eventually, listens

PGBOUNCER = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
SETTINGS = """
[databases]
{name} = host={direct.hostname} port={direct_port} user={direct.username} password='{direct.password}'
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
{more}
"""


@contextmanager
def pgbouncer(site, more="ignore_startup_parameters = options"):
    """Yields the URL that leads through it."""
    direct, port, settings = urlsplit(site.database_url), free_port(), site.folder / "pgbouncer.ini"
    settings.write_text(
        SETTINGS.format(name=direct.path[1:], direct=direct, direct_port=direct.port or 5432, port=port, more=more)
    )
    not_as_root = ["--user=nobody"] if os.geteuid() == 0 else []
    with subprocess.Popen([PGBOUNCER, *not_as_root, settings], stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: listens(port))
            yield f"postgres://anyone@127.0.0.1:{port}{direct.path}"
        finally:
            process.kill()
