"""Trains boosted trees with LightGBM, and exports them for `motivic.trees`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

import msgspec
import numpy as np
from numpy.typing import ArrayLike
lazy import lightgbm

from motivic.trees import Model

LEAF_LEVELS = 255
"""Leaves are rounded to this many levels, since `Trees` groups them by value."""

DEFAULTS = {
    "objective": "binary",
    "learning_rate": 0.12,
    "num_leaves": 16,
    "min_data_in_leaf": 50,
    "max_bin": 63,
    "use_missing": False,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 0,
    "verbosity": -1,
}


class Learner(Protocol):
    """Makes a model from rows of finite numbers, whose columns are named by `features`."""

    def __call__(
        self,
        features: Sequence[str],
        rows: ArrayLike,
        labels: ArrayLike,
        weights: ArrayLike,
        **parameters: Any,
    ) -> Model: ...


def learn(
    features: Sequence[str],
    rows: ArrayLike,
    labels: ArrayLike,
    weights: ArrayLike,
    **parameters: Any,
) -> Model:
    """The `Learner` that takes LightGBM's parameters. The same input gives the same model."""
    parameters = DEFAULTS | parameters
    data = lightgbm.Dataset(
        np.asarray(rows), np.asarray(labels), weight=np.asarray(weights), params=parameters
    )
    return export(lightgbm.train(parameters, data).dump_model(), features)


def export(dump: dict[str, Any], features: Sequence[str]) -> Model:
    """Convert LightGBM's dump of a model."""
    roots = [tree["tree_structure"] for tree in dump["tree_info"]]
    values = [list(leaf_values(root)) for root in roots]
    # The first tree also holds the base rate; taking out each tree's least leaf removes it.
    unit = max(max(v) - min(v) for v in values) / LEAF_LEVELS

    def convert(node: dict[str, Any], least: float) -> Any:
        if "leaf_value" in node:
            return round((node["leaf_value"] - least) / unit)
        branches = (convert(node[side], least) for side in ("left_child", "right_child"))
        return [node["split_feature"], float(f"{node['threshold']:.6g}"), *branches]

    return Model(
        features=list(features),
        bias=sum(map(min, values)),
        unit=unit,
        trees=[convert(root, min(v)) for root, v in zip(roots, values, strict=True)],
    )


def leaf_values(node: dict[str, Any]) -> Iterator[float]:
    if "leaf_value" in node:
        yield node["leaf_value"]
    else:
        yield from leaf_values(node["left_child"])
        yield from leaf_values(node["right_child"])


def save(model: Model, path: Path) -> None:
    path.write_bytes(msgspec.json.encode(model) + b"\n")
