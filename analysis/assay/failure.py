"""What a plugin's function raises to end its case with a particular status."""


class Failure(Exception):
    """An `error` whose message says enough without a traceback."""

    status = 4


class Wrong(Failure):
    """The answer failed verification."""

    status = 1


class Infeasible(Failure):
    """The algorithm gave up within its stated limits."""

    status = 2


class Skipped(Failure):
    """These parameters are not supported, or would not fit in memory."""

    status = 3
