#!/usr/bin/env python3
"""Plays two bots under Botzone's own judge, and reports each one's faults, slowest turn and memory. Linux only."""

import argparse
import json
import os
import select
import shlex
import subprocess
import time
from dataclasses import dataclass
from typing import Any

KEEP_RUNNING = b">>>BOTZONE_REQUEST_KEEP_RUNNING<<<\n"


@dataclass
class Bot:
    command: str
    process: subprocess.Popen[bytes] | None = None
    slowest: float = 0.0
    megabytes: float = 0.0
    faults: int = 0
    points: int = 0
    data: Any = None
    globaldata: Any = None

    def stop(self) -> None:
        if self.process is not None:
            # Not `Popen.kill`, which may reap the process and lose its figures.
            os.kill(self.process.pid, 9)
            self.megabytes = max(self.megabytes, os.wait4(self.process.pid, 0)[2].ru_maxrss / 1024)
            self.process.returncode = 0
            self.process = None

    def turn(self, requests: list[Any], responses: list[Any], limit: float, keep_running: bool) -> dict[str, Any]:
        """The turn lasts from the start of the process, or the request, to its exit or its wish to stay."""
        started = time.monotonic()
        stored = {key: value for key, value in (("data", self.data), ("globaldata", self.globaldata)) if value}
        message = requests[-1] if self.process else {"requests": requests, "responses": responses, **stored}
        process = self.process or subprocess.Popen(
            shlex.split(self.command), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.process = process
        assert process.stdin is not None and process.stdout is not None
        process.stdin.write(json.dumps(message).encode() + b"\n")
        process.stdin.flush()
        if not keep_running:
            process.stdin.close()
        output = b""
        while not (keep_running and output.endswith(KEEP_RUNNING)):
            if not select.select([process.stdout], [], [], max(0.0, started + limit - time.monotonic()))[0]:
                return {"verdict": "TLE"}
            if not (more := os.read(process.stdout.fileno(), 65536)):
                self.stop()
                break
            output += more
        self.slowest = max(self.slowest, time.monotonic() - started)
        try:
            answer = json.loads(output.removesuffix(KEEP_RUNNING))
        except ValueError:
            return {"verdict": "NJ"}
        # As in the platform's runner, a move may be bare, and a turn that gives no `data` clears it.
        if not (isinstance(answer, dict) and "response" in answer):
            answer = {"response": answer}
        self.data = answer.get("data")
        self.globaldata = answer.get("globaldata") or self.globaldata
        return {"verdict": "OK", "response": answer["response"]}


def play(judge: str, bots: list[Bot], limit: float, keep_running: bool) -> None:
    log: list[dict[str, Any]] = []
    histories: list[tuple[list[Any], list[Any]]] = [([], []), ([], [])]
    while True:
        question = json.dumps({"log": log, "initdata": ""}) + "\n"
        output = json.loads(
            subprocess.run(shlex.split(judge), input=question, capture_output=True, text=True, check=True).stdout
        )
        log.append({"verdict": "OK", "output": output})
        if output["command"] == "finish":
            break
        ((side, request),) = output["content"].items()
        requests, responses = histories[int(side)]
        requests.append(request)
        answer = bots[int(side)].turn(requests, responses, limit, keep_running)
        responses.append(answer.get("response"))
        log.append({side: answer})
    for number, bot in enumerate(bots):
        bot.stop()
        bot.data = None
        bot.points += output["content"][str(number)]
        bot.faults += output["content"][str(number)] == 0 and not {"err", "error"}.isdisjoint(output["display"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judge", help="the command of the game's judge, from botzone-local")
    parser.add_argument("bots", nargs=2, help="the command of each bot")
    parser.add_argument(
        "--games", type=int, default=20, help="half restart the bots each turn, and half keep them running"
    )
    parser.add_argument("--limit", type=float, default=1.0, help="seconds a turn; the first is not doubled here")
    args = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    bots = [Bot(command) for command in args.bots]
    for game in range(args.games):
        play(args.judge, bots[::-1] if game % 2 else bots, args.limit, keep_running=game % 4 >= 2)
    for bot in bots:
        figures = f"{bot.faults} faults, slowest turn {bot.slowest:.3f} s, {bot.megabytes:.0f} MB"
        print(f"{bot.command}: {bot.points / 2} points in {args.games} games, {figures}")
    raise SystemExit(any(bot.faults for bot in bots))


if __name__ == "__main__":
    main()
