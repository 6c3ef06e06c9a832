"""A decision remembers the answer that it last passed, and makes its proposals on demand."""

import pytest

from sim.engine.decisions import Decision, Kind, Numbered
from sim.engine.errors import IllegalAnswerError


def short_lists(tried):
    def check(answer):
        tried.append(answer)
        if len(answer[0]) > 1:
            raise IllegalAnswerError("Length", "too long")
        return (tuple(answer[0]),)

    return Decision(Kind.SOME_OF, "a", "topic", None, check, list)


def test_an_answer_that_cannot_change_is_checked_once():
    decision, answer = short_lists(tried := []), ((1,),)
    assert decision.allows(answer)
    assert decision.checked(answer) == answer
    assert len(tried) == 1


def test_an_answer_that_is_altered_after_passing_is_refused():
    decision, answer = short_lists([]), ([1],)
    assert decision.allows(answer)
    answer[0].append(2)
    with pytest.raises(IllegalAnswerError):
        decision.checked(answer)


def test_numbered_proposals_come_between_the_others():
    makers = Numbered([lambda: "first"], lambda n: n * n, 3, [lambda: "last"])
    assert [make() for make in makers] == ["first", 0, 1, 4, "last"]
