import math
import random

import msgspec
import pytest

from motivic import trees
from motivic.trees import Model, Trees


def grow(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.randrange(256)
    return [rng.randrange(4), rng.randrange(8) / 2, grow(rng, depth - 1), grow(rng, depth - 1)]


def walk(tree, row):
    while not isinstance(tree, int):
        feature, threshold, first, second = tree
        tree = first if row[feature] <= threshold else second
    return tree


@pytest.mark.parametrize("seed", range(10))
def test_the_sum_is_that_of_walking_each_tree(seed):
    rng = random.Random(seed)
    forest = [grow(rng, 5) for _ in range(30)]
    model = Trees(Model(features=[*"abcd", "unused"], bias=-3.0, unit=0.01, trees=forest))
    for _ in range(100):
        row = [rng.randrange(-2, 18) / 4 for _ in range(5)]
        assert model.log_odds(row) == pytest.approx(sum(walk(t, row) for t in forest) / 100 - 3)


def test_a_file_gives_probabilities(tmp_path):
    model = Model(features=["rest"], bias=-math.log(3), unit=math.log(3), trees=[[0, 0.5, 0, 2]])
    path = tmp_path / "model.json"
    path.write_bytes(msgspec.json.encode(model))
    assert trees.load(path).probability([0.5]) == pytest.approx(0.25)
    assert trees.load(path).probability([0.6]) == pytest.approx(0.75)
