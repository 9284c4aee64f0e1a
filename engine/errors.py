"""The engine's one way to refuse."""


class InputError(ValueError):
    """A request that cannot be met. It names the field at fault, and says what would be accepted."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)
        self.field, self.message = field, message

    def __str__(self) -> str:
        return f"{self.field}: {self.message}"


def require(holds: object, field: str, message: str) -> None:
    if not holds:
        raise InputError(field, message)


def at_most(amount: float, limit: float, field: str, what: str) -> None:
    require(amount <= limit, field, f"{what} would be {amount:,.0f}, and the limit is {limit:,.0f}")
