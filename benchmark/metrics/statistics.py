"""The tests and effect sizes that reviewers ask for."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

ALPHA = 0.05


def wilcoxon_p(a: ArrayLike, b: ArrayLike) -> float | None:
    """Wilcoxon's two-sided signed-rank test of paired values. Equal pairs are dropped, and None is for no pair."""
    from scipy.stats import wilcoxon

    differences = np.subtract(b, a).round(12)
    if not len(differences):
        return None
    return float(wilcoxon(differences).pvalue) if differences.any() else 1.0


def mann_whitney_p(a: ArrayLike, b: ArrayLike) -> float:
    """The two-sided U test of two independent samples."""
    from scipy.stats import mannwhitneyu

    return float(np.nan_to_num(mannwhitneyu(a, b).pvalue, nan=1))


def a12(a: ArrayLike, b: ArrayLike) -> float | None:
    """Vargha and Delaney's A12: the chance that a value of b is above one of a, with a tie counted as half."""
    signs = np.sign(np.subtract.outer(b, a).round(12))
    return float((signs.mean() + 1) / 2) if signs.size else None


def effect_size(value: float) -> str:
    """Vargha and Delaney's word for an A12."""
    distance = round(abs(value - 0.5), 12)
    sizes = ((0.21, "large"), (0.14, "medium"), (0.06, "small"))
    return next((word for least, word in sizes if distance >= least), "negligible")


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's step-down correction. A None is no test, and stays."""
    tests = sorted((value, at) for at, value in enumerate(p_values) if value is not None)
    corrected: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (value, at) in enumerate(tests):
        corrected[at] = highest = min(1.0, max(highest, (len(tests) - rank) * value))
    return corrected


def mean_ranks(scores: NDArray[np.float64]) -> tuple[NDArray[np.float64], float]:
    """From (apps, methods) scores, each method's mean rank (1 is best), and Nemenyi's critical difference."""
    from scipy.stats import rankdata, studentized_range

    apps, methods = scores.shape
    spread = studentized_range.ppf(1 - ALPHA, methods, np.inf) / np.sqrt(2)
    return rankdata(-scores.round(12), axis=1).mean(axis=0), float(spread * np.sqrt(methods * (methods + 1) / 6 / apps))
