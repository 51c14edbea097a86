"""How planning has a result kept from one build to the next, without knowing the cache."""

from collections.abc import Callable
from typing import Protocol, TypeVar

Inputs = TypeVar("Inputs")
Result = TypeVar("Result")


class Keep(Protocol):
    def __call__(self, step: Callable[[Inputs], Result], inputs: Inputs, shape: type[Result]) -> Result:
        """`step(inputs)`, which runs only if the last build had no such inputs.

        So the step must be a function of a module that reads nothing but its inputs, which are plain data.
        """
