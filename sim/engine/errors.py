"""One error for each kind of mistake that a player or a program can make."""


class IllegalAnswerError(ValueError):
    """An answer that the rules refuse. It names the rule and the amount, and changes nothing."""

    def __init__(self, rule: str, fault: str) -> None:
        super().__init__(rule, fault)
        self.rule, self.fault = rule, fault

    def __str__(self) -> str:
        return f"{self.rule}: {self.fault}"


class NoAnswerError(ValueError):
    """A decision with nothing legal on its menu, such as a force with no room to set up."""


class OutOfDiceError(ValueError):
    """The rules rolled more dice than were scripted."""


class BadSeedError(ValueError):
    """A seed that is not a whole number, or that is too long to keep."""


class UnknownNameError(ValueError):
    """No scenario, commander, side or model has that name."""


class NoSuchMomentError(ValueError):
    """A turn or line that a record does not have."""
