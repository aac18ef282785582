"""Processor time, which other work on the machine disturbs less than it does the time by the clock. Needs Linux."""

import os
from contextlib import suppress
from pathlib import Path

import uvloop

ROUNDS_IN_A_TURN = 15
WARM_UP_TURNS = 8  # until Postgres has planned each statement, and the grader has worked out the odds


def processor_seconds(families):
    """Return the time that these processes and their children have used, those that have ended too."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = path.read_text().rpartition(")")[2].split()
            if int(path.parent.name) in families or int(fields[1]) in families:
                ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def _postmaster_of(site):
    ((folder,),) = site.query("SHOW data_directory")
    return int(Path(folder, "postmaster.pid").read_text().split()[0])


def processes_of(server):
    """The server and any Postgres, for `processor_seconds`."""
    return [server.popen.pid, *([_postmaster_of(server.site)] if server.site.database_url else [])]


async def play_rounds(load):
    """Play one turn's rounds to their end, and return the number of moves."""
    last, moves = load.view["round"] + ROUNDS_IN_A_TURN, 0
    while load.view["round"] < last or load.view["phase"] != "betting":
        await load.move()
        moves += 1
    load.line.close()
    return moves


def seconds_a_move(loads, processes, turns):
    """Return the processor time of each load's moves. They take turns, so that any drift affects all alike."""
    seconds, moves = [0] * len(loads), [0] * len(loads)
    for turn in range(-WARM_UP_TURNS, turns):
        for index, load in enumerate(loads):
            before = processor_seconds(processes)
            made = uvloop.run(play_rounds(load))
            if turn >= 0:
                seconds[index] += processor_seconds(processes) - before
                moves[index] += made
    return [spent / made for spent, made in zip(seconds, moves, strict=True)]
