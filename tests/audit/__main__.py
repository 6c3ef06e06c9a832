"""Play many battles and audit their records: `python -m tests.audit --battles 500`."""

import argparse
import signal
import sys
import traceback
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tests.audit.auditor import audit
from tests.audit.battles import EPIC2, EVERY, HULK, WH40K, nth_battle, record_of, scenarios_named
from tests.audit.census import Census, tabulated


def parse(argv):
    parser = argparse.ArgumentParser(prog="python -m tests.audit", description=__doc__)
    parser.add_argument("records", nargs="*", type=Path, help="audit these in place of playing")
    parser.add_argument("--battles", type=int, default=56, help="how many to play, in all")
    parser.add_argument(
        "--scenario",
        action="append",
        default=[],
        metavar="NAME",
        help="play only this built-in scenario, or this family of them; may be repeated",
    )
    parser.add_argument("--first", type=int, default=0, metavar="SEED", help="the first seed")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where to write faulty records")
    parser.add_argument("--workers", type=int, default=1, help="how many processes play")
    parser.add_argument("--markdown", action="store_true", help="print the counts as Markdown")
    arguments = parser.parse_args(argv)
    for path in arguments.records:
        if not path.is_file():
            parser.error(f"{path} is not a file")
    for name in arguments.scenario:
        if not scenarios_named(name):
            parser.error(f"no scenario or family is named {name!r}")
    if arguments.workers < 1:
        parser.error("--workers must be at least 1")
    return arguments


def play(keep, battle):
    """A battle's findings and census; or None, and why it crashed."""
    scenario, seed, commanders = battle
    try:
        text, census = record_of(*battle), Census()
        findings = audit(text)
        census.take(text, commanders)
    except Exception:
        return None, traceback.format_exc()
    if findings.faults and keep:
        keep.mkdir(parents=True, exist_ok=True)
        (keep / f"{scenario.partition('/')[2]}-{seed}.jsonl").write_text(text, encoding="utf-8")
    return findings, census


class Run:
    def __init__(self):
        self.censuses = defaultdict(Census)
        self.totals, self.audited = Counter(faults=0, crashes=0), Counter()

    def note(self, name, findings):
        self.totals.update(findings.counts, faults=len(findings.faults))
        for fault in findings.faults:
            print(f"{name}: {fault}", flush=True)

    def add(self, battle, findings, census):
        scenario, seed, commanders = battle
        name = f"{scenario} --seed {seed} --commanders {','.join(commanders)}"
        if findings is None:
            self.totals["crashes"] += 1
            print(f"{name}: crashed\n{census}", flush=True)
            return
        self.note(name, findings)
        self.censuses[scenario in EPIC2, scenario in HULK, scenario in WH40K].add(census)
        self.audited[scenario] += 1
        print(f"{name}: {len(findings.faults)} faults", file=sys.stderr, flush=True)

    def play(self, battles, keep, workers):
        pool = ProcessPoolExecutor(workers) if workers > 1 else None
        try:
            results = (pool.map if pool else map)(partial(play, keep), battles)
            for battle, result in zip(battles, results, strict=True):
                self.add(battle, *result)
        finally:
            if pool:
                pool.shutdown(cancel_futures=True)

    def report(self, markdown):
        for census in self.censuses.values():
            print(census.report(markdown), end="\n\n")
        totals = [*self.audited.items(), *reversed(self.totals.items())]
        if markdown:
            print(tabulated([("Audited", "Count"), *totals], markdown))
        else:
            print("\n".join(f"{count:>9,} {what}" for what, count in totals))


def main(argv=None):
    arguments, run = parse(argv), Run()
    named = [each for name in arguments.scenario for each in scenarios_named(name)]
    scenarios = list(dict.fromkeys(named)) or EVERY
    count = 0 if arguments.records else arguments.battles
    try:
        for path in arguments.records:
            run.note(path, audit(path.read_text(encoding="utf-8")))
        battles = [nth_battle(n, scenarios, arguments.first) for n in range(count)]
        run.play(battles, arguments.keep, arguments.workers)
    except KeyboardInterrupt:
        print("Stopped early.")
    run.report(arguments.markdown)
    return 1 if run.totals["faults"] or run.totals["crashes"] else 0


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a partial run still reports
    sys.exit(main())
