"""The files of deploy/, made to run on loopback."""

import re
import subprocess

from tests.support.servers import ROOT


def adapt(name, target, replacements):
    """Write a shipped file to `target`. Each text to replace must be in it, so that none is missed after an edit."""
    text = (ROOT / "deploy" / name).read_text()
    missing = [old for old in replacements if old not in text]
    assert not missing, f"deploy/{name} no longer has {missing}"
    pattern = "|".join(map(re.escape, replacements))
    target.write_text(re.sub(pattern, lambda found: str(replacements[found[0]]), text))
    return target


def make_certificate(folder):
    """The paths of a self-signed certificate for 127.0.0.1, and of its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=blackjack"
    names = "-addext", "subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), *names, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key
