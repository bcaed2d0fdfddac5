"""The learned models, which `training.phrases` makes."""

from collections.abc import Callable
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from motivic import trees
from motivic.phrases.arrival import Arrival
from motivic.phrases.features import Features

FOLDER = Path(__file__).parent

type Judge = Callable[[Arrival, Features], float]
"""Gives the probability that a phrase begins on a note."""


class Models(NamedTuple):
    live: Judge
    hindsight: Judge
    ending: Judge
    """Is asked about a note that has not come yet."""


def judge(model: trees.Trees) -> Judge:
    row = itemgetter(*model.features)
    return lambda _, features: model.probability(row(features))


@cache
def shipped() -> Models:
    return Models(*(judge(trees.load(FOLDER / f"{name}.json")) for name in Models._fields))
