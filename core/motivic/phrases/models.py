"""The learned models, which `python -m tests.training.phrases` writes."""

from collections.abc import Callable
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from motivic import trees
from motivic.phrases.features import Features
from motivic.phrases.step import Step

FOLDER = Path(__file__).parent

Judge = Callable[[Step, Features], float]
"""Gives the probability that a phrase begins on a step."""


class Models(NamedTuple):
    live: Judge
    hindsight: Judge
    ending: Judge
    """Is given a step to a note that has not come yet."""


def judge(model: trees.Trees) -> Judge:
    row = itemgetter(*model.features)
    return lambda _, features: model.probability(row(features))


@cache
def shipped() -> Models:
    return Models(*(judge(trees.load(FOLDER / f"{name}.json")) for name in Models._fields))
