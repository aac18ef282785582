"""A program written against a release keeps working. Each folder here holds what one release offered."""

import copy
import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.servers import ROOT
from tests.upgrade.compatibility import Comparison

pytestmark = pytest.mark.any_database

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.txt"))
HARMLESS = {
    # Only one's own side bets, which such a client cannot place.
    "0.1.0": ["GET /api/v1/me/hands 200.results[].kind has values that a released client refuses"]
}
every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def lines_of(surface):
    """The order of a route's alternatives is that in which the admin's pages happened to load."""
    return set(re.sub(r"\w+(\|\w+)+", lambda found: "|".join(sorted(found[0].split("|"))), surface).splitlines())


def released_document(release):
    return json.loads(gzip.decompress((release / "openapi.json.gz").read_bytes()))


@every_release
def test_routes_codes_rules_commands_flags_settings_metrics_and_imports(release):
    result = subprocess.run([sys.executable, "-m", "tests.upgrade.surface"], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    before, now = lines_of((release / "surface.txt").read_text()), lines_of(result.stdout)
    relaxed = {line.replace(" optional", " required") for line in now}
    assert sorted(before - now - relaxed) == []
    newly_required = [line for line in now - before if line.endswith(" required")]
    assert [line for line in newly_required if line.partition("(")[0].partition(" argument")[0] in before] == []


@every_release
def test_operations_and_their_fields(release, visitor):
    breaks = Comparison(released_document(release), visitor.get("/schema")).breaks()
    assert list(breaks) == HARMLESS.get(release.name, [])


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda paths, types: paths.pop("/api/v1/me"), "GET /api/v1/me is gone"),
        (lambda paths, types: paths["/api/v1/me/hands"]["get"]["parameters"].pop(), "is gone"),
        (lambda paths, types: types["SeatView"]["properties"].pop("stake"), "seats[].stake is gone"),
        (lambda paths, types: types["Paid"]["required"].remove("net"), "net may be missing"),
        (lambda paths, types: types["You"]["properties"].update(max_bet={"type": "null"}), "can now be null"),
        (lambda paths, types: types["Left"]["properties"]["reason"]["enum"].append("new"), "client refuses"),
        (lambda paths, types: types["Join"].update(required=["seat"]), "seat is now required"),
        (lambda paths, types: types["RuleChanges"]["properties"]["decks"].update(maximum=8), "takes fewer values"),
    ],
)
def test_the_comparison_finds_a_break(damage, named):
    old = released_document(RELEASES[0])
    new = copy.deepcopy(old)
    damage(new["paths"], new["components"]["schemas"])
    assert named in " ".join(Comparison(old, new).breaks())
