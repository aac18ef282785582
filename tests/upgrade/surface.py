"""Prints all that a program can rely on besides the OpenAPI document, as lines that a later release must still print.

At a release: `python -m tests.upgrade.surface --documented > tests/upgrade/VERSION/surface.txt`. That leaves out the
names that the manual and the examples do not show, which may change freely.
"""

import argparse
import inspect
import os
import pkgutil
import re
import sys
from contextlib import suppress
from pathlib import Path
from unittest import mock

import django
import msgspec
import prometheus_client

from blackjack_api import client

# What the manual and the examples import or call.
IMPORTS = {
    "blackjack_api.client": " ".join(client.__all__),
    "tables.engine.cards": "count",
    "tables.engine.hands": "deal_card pay_hand update_hand",
    "tables.engine.rounds": "finish_round",
    "tables.engine.rules": "TableRules rule",
    "tables.engine.variant": "Move MoveSpec Variant",
    "tables.engine.variants": "register",
    "tables.engine.variants.blackjack_rules": "BlackjackRules",
    "tables.odds.analysis": "analyse move_values",
    "tables.odds.strategy": "MOVES Strategy",
    "tables.simulator": "find_indices simulate",
    "tables.simulator.environment": "ACTIONS",
    "tables.simulator.exact": "house_edges",
}


class _Watched(dict):
    """An environment that notes which names are looked up."""

    asked = set()

    def get(self, name, default=None):
        self.asked.add(name)
        return super().get(name, default)


def settings():
    with mock.patch.object(os, "environ", _Watched(os.environ, DATABASE_URL="postgres://localhost/unused")):
        django.setup()
    ours = [
        name for name in _Watched.asked if re.fullmatch(r"BLACKJACK_.*|DATABASE_URL|SECRET_KEY|ALLOWED_HOSTS", name)
    ]
    return [f"setting {name}" for name in ours]


def routes(patterns=None, prefix="/"):
    from django.urls import get_resolver

    for each in patterns or get_resolver().url_patterns:
        route = prefix + re.sub(r"<[^>]*>", "<>", str(each.pattern))
        yield from routes(each.url_patterns, route) if hasattr(each, "url_patterns") else [f"route {route}"]


def codes():
    for code, status in pkgutil.resolve_name("blackjack_api.values.errors:STATUS_BY_CODE").items():
        yield f"code {code} {status}"


def metrics():
    for family in prometheus_client.REGISTRY.collect():
        if family.name.startswith("blackjack_"):
            yield f"metric {family.name} {family.type}"


def rules():
    for variant in pkgutil.resolve_name("tables.engine.variants:VARIANTS").values():
        yield from (f"move {variant.name} {move}" for move in variant.moves)
        for name, default in msgspec.structs.asdict(variant.rules_type()).items():
            yield f"rule {variant.name} {name} = {default}"


def _parser_of(command):
    """The parser that `blackjack COMMAND` would hand its arguments to."""
    stop = mock.patch.object(argparse.ArgumentParser, "parse_args", autospec=True, side_effect=SystemExit)
    with stop as parse, mock.patch.object(sys, "argv", ["blackjack", command]), suppress(SystemExit):
        pkgutil.resolve_name("blackjack_api.cli:main")()
    parser = parse.call_args.args[0]
    return parser._subparsers._group_actions[0].choices.get(command, parser) if parser._subparsers else parser


def commands():
    for command in _parser_of("--help")._subparsers._group_actions[0].choices:
        yield f"command {command}"
        actions = [] if command == "manage" else _parser_of(command)._actions
        for place, action in enumerate(each for each in actions if not each.option_strings):
            yield f"command {command} argument {place} {'required' if action.required else 'optional'}"
        for action in actions:
            for flag in action.option_strings:
                yield f"command {command} {flag}"
                yield from (f"command {command} {flag} {choice}" for choice in action.choices or ())


def _describe(name, thing):
    yield f"import {name}"
    if inspect.isfunction(thing):
        for place, parameter in enumerate(inspect.signature(thing).parameters.values()):
            by_place = f" at {place}" if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else ""
            required = parameter.default is parameter.empty and not parameter.kind.name.startswith("VAR")
            yield f"import {name}({parameter.name}{by_place}) {'required' if required else 'optional'}"
    elif inspect.isclass(thing):
        ours = [base for base in thing.__mro__ if base.__module__.startswith(("blackjack_api", "tables"))]
        for member in {member for base in ours for member in vars(base)}:
            if member in ("__init__", "__enter__") or not member.startswith("_"):
                yield from _describe(f"{name}.{member}", getattr(thing, member))


def imports():
    for module, names in IMPORTS.items():
        for name in names.split():
            yield from _describe(f"{module}:{name}", pkgutil.resolve_name(f"{module}:{name}"))


def documented(lines, root):
    """Those of the lines whose names are shown by the manual and the examples in the folder `root`."""
    pages = [path.read_text() for path in (root / "README.md", *root.glob("docs/*.md"))]
    code = [span for page in pages for _, span in re.findall(r"(`+)(.+?)\1", page, re.DOTALL)]
    code += [path.read_text() for path in root.glob("examples/*.py")]
    code += re.findall(r'"\w+":', (root / "docs/openapi.json").read_text())  # the client's types have these fields
    words = {*re.findall(r"\w+", " ".join(code)), "__init__", "__enter__"}
    admin_pages = set(re.findall(r"/admin/[\w/-]*", " ".join(pages)))

    def is_shown(line):
        kind, name, *_ = line.split()
        if kind == "import":
            return re.split("[:.]", name.partition("(")[0])[-1] in words
        return not (kind == "route" and name.startswith("/admin/")) or name in admin_pages

    return filter(is_shown, lines)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "blackjack_api.settings"
    lines = {line for part in (settings, routes, codes, rules, commands, imports, metrics) for line in part()}
    print("\n".join(sorted(documented(lines, Path.cwd()) if "--documented" in sys.argv else lines)))
