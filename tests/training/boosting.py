"""Trains boosted trees with LightGBM, and exports them for `motivic.trees`."""

import msgspec
import numpy as np

from motivic.trees import Model

LEAF_LEVELS = 255
"""Leaves are rounded to eight binary digits, since each digit costs time on every note."""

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


def fit(rows, labels, *, weights=None, rounds=100, **parameters):
    """A LightGBM booster; the same one for the same input. Rows hold finite numbers only."""
    import lightgbm  # Only training needs it, and it is an optional extra.

    parameters = DEFAULTS | parameters
    data = lightgbm.Dataset(np.asarray(rows), np.asarray(labels), weight=weights, params=parameters)
    return lightgbm.train(parameters, data, rounds)


def export(booster, features):
    """The booster as a `Model`, whose columns are named by `features`."""
    roots = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    values = [list(leaf_values(root)) for root in roots]
    # The first tree also holds the base rate; taking out each tree's least leaf removes it.
    unit = max(max(v) - min(v) for v in values) / LEAF_LEVELS

    def convert(node, least):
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


def leaf_values(node):
    if "leaf_value" in node:
        yield node["leaf_value"]
    else:
        yield from leaf_values(node["left_child"])
        yield from leaf_values(node["right_child"])


def save(model, path):
    path.write_bytes(msgspec.json.encode(model) + b"\n")
