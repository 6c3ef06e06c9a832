"""What can be wrong with a request."""


class RequestError(ValueError):
    """Something that cannot be done as it was asked."""

    status = 400


class MissingError(RequestError):
    status = 404


class StaleError(RequestError):
    """The page is behind the battle, as after a double click or in a second tab."""

    status = 409


class PortError(ValueError):
    """The server cannot listen where it was asked to."""
