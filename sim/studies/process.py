"""The program that a worker runs: it reads a job and hands of battles, and writes their outcomes.

Each line that it writes is a word and perhaps some text. `workers.py` is the other end.
"""

import json
import os
import queue
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from sim.studies.dealing import Fixture

# A cluster keeps these processes between hands, and is never told if the study is killed.
_LONGEST_IDLE = 600.0


def _listen(orders: TextIO, heard: queue.SimpleQueue[str]) -> None:
    for line in orders:
        heard.put(line)
    _leave()


def _leave() -> None:
    """The study is gone, and a battle that hangs must not outlive it."""
    with suppress(OSError):
        os.rmdir(sys.argv[1])
    os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Keep the pipes to ourselves: what a commander prints goes to standard error.
    orders, answers = open(os.dup(0)), open(os.dup(1), "w", encoding="utf-8")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    heard: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(orders, heard), daemon=True).start()

    def say(line: str) -> None:
        try:
            print(line, file=answers, flush=True)
        except OSError:
            _leave()

    from sim.studies.player import Player, described  # only now, since imports may print

    try:
        player = Player(json.loads(heard.get()), Path(sys.argv[1]), say)
    except Exception as error:
        say(f"refused {described(error)}")
        return
    say("ready")
    with suppress(queue.Empty):
        while True:
            hand = json.loads(heard.get(timeout=_LONGEST_IDLE))
            if hand == "warm up":
                player.warm_up()
                say("ready")
            else:
                for fixture in hand:
                    say(f"played {player.play(Fixture(*fixture))}")


if __name__ == "__main__":
    main()
