"""Dividing utterances into folds, so that none is predicted by a model that saw it."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from mlcore.errors import InputError


def assign_folds(texts: Iterable[str], folds: int, seed: int) -> NDArray[np.int64]:
    """The fold of each text. Copies, whatever their case and spacing, share a fold."""
    if folds < 2:
        raise InputError("A scan needs at least 2 folds.")
    groups: dict[str, int] = {}
    keys = ("".join(text.casefold().split()) for text in texts)
    group_of = np.fromiter((groups.setdefault(key, len(groups)) for key in keys), dtype=np.int64)
    if len(groups) < folds:
        raise InputError(
            f"{folds} folds need at least {folds} different labelled utterances, and there are "
            f"{len(groups)}. Add more, or use fewer folds."
        )
    return (np.random.default_rng(seed).permutation(len(groups)) % folds)[group_of]
