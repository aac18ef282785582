"""The manual's reference tables say what the code does, and its links lead somewhere."""

import json
import re

from blackjack_api import environment
from blackjack_api.values.events import EVENT_TYPES
from blackjack_api.values.reasons import STATUS_BY_CODE
from tables.audit import CHECKS
from tables.engine.variants import VARIANTS
from tests.support.servers import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def links(page):
    """Each link within the repository, as a path and an anchor."""
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_and_anchor_resolves():
    broken = [
        (page.name, target.name, anchor)
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(ROOT.glob("docs/*.md")) <= {target for target, _ in links(ROOT / "README.md")}


def test_every_call_that_the_manual_names_is_in_the_schema():
    paths = json.loads((ROOT / "docs/openapi.json").read_text())["paths"]
    routes = "|".join(re.sub(r"{\w+}", "[^/]+", f"{method.upper()} {path}") for path in paths for method in paths[path])
    text = "".join(map(prose, PAGES)).replace(" …", " /tables/{id}")
    named = re.findall(r"`(GET|POST|PUT|PATCH|DELETE) (?:/api/v1)?(/[^`?]*)", text)
    assert len(named) > 50
    assert [(method, path) for method, path in named if not re.fullmatch(routes, f"{method} /api/v1{path}")] == []


def test_every_event_is_documented_with_its_fields():
    rows = re.findall(r"^\| `(\w+)` \| (.*?) \|", (ROOT / "docs/events.md").read_text(), re.MULTILINE)
    documented = {name: tuple(re.findall(r"\w+", fields)) for name, fields in rows}
    expected = {event.__struct_config__.tag: event.__struct_fields__ for event in EVENT_TYPES}
    assert documented == expected | {"snapshot": ("view",)}


def test_every_rule_and_every_error_code_is_documented():
    rules = {name for variant in VARIANTS.values() for name in variant.rule_fields}
    for page, names in (("rules", rules), ("api", set(STATUS_BY_CODE))):
        assert names <= set(re.findall(r"`(\w+)`", (ROOT / f"docs/{page}.md").read_text()))


def test_every_check_of_the_audit_is_documented():
    section = (ROOT / "docs/operations.md").read_text().partition("## The audit")[2]
    assert set(re.findall(r"`([a-z ]+)`(?=,| \|)", section)) == {check.topic for check in CHECKS} | {"live state"}


def test_the_settings_in_the_manual_are_those_that_are_known_and_read():
    documented = re.findall(r"^\| `([A-Z_]+)` \|", (ROOT / "docs/configuration.md").read_text(), re.MULTILINE)
    source = "".join(path.read_text() for path in (ROOT / "blackjack_api").rglob("*.py"))
    assert set(documented) == set(environment.SETTINGS) >= set(re.findall(r'"(BLACKJACK_[A-Z_]+)"', source))
