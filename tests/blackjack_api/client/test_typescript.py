"""A strict TypeScript client, with types made from the served schema by a stock generator."""

import re
import shutil
import subprocess

from tests.support.programs import require
from tests.support.servers import ROOT

EXAMPLE = ROOT / "examples" / "typescript"
# Each line must compile, and each marked one must not.
EXACT_TYPES = """
import type { components, operations } from "./schema.js";
type Types = components["schemas"];
declare const frame: Types["StreamFrame"], problem: Types["Problem"], pontoon: Types["PontoonRules"];
declare const hands: operations["list_my_hands"]["responses"][200], table: operations["get_table"]["responses"][200];

export const version: number = frame.event === "snapshot" ? frame.data.version : frame.data.id;
export const faults: string[] | Record<string, string[]> | undefined = problem.errors?.rules;
export const limit: number = pontoon.buy_limit;
export const next: string | null = hands.content["application/json"].next;
export const tag: string | undefined = table.headers.ETag;
export const later: Types["Phase"] = "one that a later release adds";
// @ts-expect-error
export const unknown: Types["KnownPhase"] = "one that a later release adds";
// @ts-expect-error
pontoon.insurance;
// @ts-expect-error
hands.content["text/csv"];
"""


def test_it_compiles_without_a_cast_and_plays_a_round(server, tmp_path):
    require("npm")

    def run(*command):
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout.splitlines()

    folder = shutil.copytree(EXAMPLE, tmp_path / "examples/typescript", ignore=shutil.ignore_patterns("node_modules"))
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/openapi.json").write_bytes(server.http.get("/api/v1/schema").content)
    (folder / "exact.ts").write_text(EXACT_TYPES)
    program = (folder / "play.ts").read_text()
    assert not re.search(r"\bas\b|\bany\b|@ts-|!\.", program)
    (folder / "play.ts").write_text(f'{program}\nimport type {{}} from "./exact.js";\n')
    run("npm", "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
    run("npm", "run", "build")
    assert run("node", "dist/play.js", server.url) == [
        "refused: An amount has at most two decimal places.",
        "hit: 10.00 at risk",
        "stand: 10.00 at risk",
        "win: net 10.00",
        "grant: 1000.00",
    ]
