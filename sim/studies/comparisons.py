"""Two variants on the same seeds, compared battle by battle."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, replace
from itertools import groupby

from sim.studies.findings import Findings
from sim.studies.measures import Samples, scores
from sim.studies.outcomes import Outcome
from sim.studies.summaries import OddBattle, PairedDifference, Summary

_MOST_NAMED = 2


def matched(ours: Collection[str], theirs: Collection[str]) -> dict[str, str]:
    """The variant's side for each of the base's: its namesake, or else the one in its place."""
    return dict(zip(ours, ours if set(ours) == set(theirs) else theirs, strict=True))


def stand_ins(base: Summary, variant: Summary) -> list[str]:
    return [
        f"{variant.sides[new]} ({new}) takes the place of {base.sides[old]} ({old})"
        for old, new in matched(base.sides, variant.sides).items()
        if old != new
    ]


def compared(
    base: Findings, variant: Findings, pairs: Iterable[tuple[Outcome, Outcome]]
) -> Summary:
    """The variant's summary, with its differences from the base and some battles that changed."""
    ours, theirs = list(base.sides), list(variant.sides)
    renamed = matched(ours, theirs)
    keys = {f"wins:{old}": f"wins:{new}" for old, new in renamed.items()}
    before, after, change = Samples(), Samples(), Samples()
    changed: dict[str, OddBattle] = {}
    for _, seed in groupby(pairs, lambda pair: pair[0].seed):
        olds, news = [], []
        for one, other in seed:
            if not (one.failure or other.failure):
                old = {keys.get(key, key): score for key, score in scores(one, ours).items()}
                new = scores(other, theirs)
                olds.append({key: old[key] for key in new if key in old})
                news.append({key: new[key] for key in new if key in old})
                if len(changed) < _MOST_NAMED and renamed.get(one.winner or "") != other.winner:
                    # With one commander on both sides, a swapped battle is the same battle.
                    named = variant.odd_battle("changed", other)
                    text = f"{named.text} (the base: {base.told(one)})"
                    changed[named.replay] = replace(named, text=text)
        before.add_seed(olds)
        after.add_seed(news)
        change.add_seed(
            {key: new[key] - old[key] for key in new} for old, new in zip(olds, news, strict=True)
        )
    differences = {
        key: PairedDifference(
            **asdict(each), base=round(before[key].mean, 6), variant=round(after[key].mean, 6)
        )
        for key, each in change.differences().items()
    }
    summary = variant.summary()
    odd = [*summary.odd_battles, *changed.values()]
    return replace(summary, differences=differences, odd_battles=odd)
