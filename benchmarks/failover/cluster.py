"""Two nodes, each with its own clock, behind HAProxy from deploy/haproxy.cfg."""

import os
import ssl

from benchmarks.chaos.clients import Proxy, send
from benchmarks.chaos.cluster import wait_until
from tests.support.deploy import adapt, make_certificate
from tests.support.servers import Process

BEHIND_A_PROXY = {"BLACKJACK_HTTPS": "on", "BLACKJACK_TRUSTED_PROXIES": "127.0.0.1"}


def start_haproxy(site, plain_port, tls_port, node_ports):
    """Returns its process, and the `Proxy` to send to."""
    certificate, key = make_certificate(site.folder)
    (both := site.folder / "both.pem").write_text(certificate.read_text() + key.read_text())
    replacements = {
        ":::80 v4v6": f"127.0.0.1:{plain_port}",
        ":::443 v4v6": f"127.0.0.1:{tls_port}",
        **{f"10.0.0.{host}:8000": f"127.0.0.1:{port}" for host, port in enumerate(node_ports, 11)},
        "/etc/haproxy/blackjack.pem": both,
        "user haproxy": f"uid {os.getuid()}",
        "group haproxy": f"gid {os.getgid()}",
    }
    config = adapt("haproxy.cfg", site.folder / "haproxy.cfg", replacements)
    process = Process(site, ["haproxy", "-db", "-f", config], os.environ)
    return process, Proxy(tls_port, ssl.create_default_context(cafile=certificate))


class Cluster:
    def __init__(self, site, ports):
        self.site, self._free_ports = site, ports
        self.nodes, self.ports, self._haproxy = {}, [], None  # `ports` is where clients send to

    def start(self):
        for port in (next(self._free_ports), next(self._free_ports)):
            self.nodes[port] = self.site.start(
                "serve", "--port", str(port), "--workers", "1", TMPDIR=str(self.site.folder), **BEHIND_A_PROXY
            )
            self.nodes[port].wait_for("API docs")
        self._haproxy, proxy = start_haproxy(self.site, next(self._free_ports), next(self._free_ports), self.nodes)
        self.ports = [proxy]
        self.wait_until_whole()

    def stop(self):
        for process in filter(None, [self._haproxy, *self.nodes.values()]):
            process.kill()

    def _is_in_use(self, number):
        """Whether HAProxy sends requests to this node, by the last change that it logged."""
        assert self._haproxy.popen.poll() is None, self._haproxy.output
        return not self._haproxy.output.rpartition(f"Server ready/node{number} is ")[2].startswith("DOWN")

    def wait_until_dropped(self, port):
        number = list(self.nodes).index(port) + 1
        wait_until("HAProxy drops the node", lambda: not self._is_in_use(number))

    def wait_until_whole(self):
        wait_until("HAProxy uses both nodes", lambda: self._is_in_use(1) and self._is_in_use(2))
        for port in [*self.nodes, *self.ports]:
            wait_until("/readyz is true", lambda port=port: send(port, "GET", "/readyz", base="").status == 200)
