"""Reference values for internal/sense/prevalence, from other implementations.

python bench/shares.py > internal/sense/prevalence/testdata/reference.json
"""

import json
import sys
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate
from scipy import optimize, stats
from statsmodels.regression.linear_model import OLS

Array: TypeAlias = NDArray[np.float64]
RANDOM = np.random.default_rng(1)


def powered() -> dict[str, Any]:
    """An audit of 400 uses among so many that the two samples barely overlap."""
    guess = RANDOM.integers(0, 80, 400) / 100
    truth = (RANDOM.random(400) < 0.15 + 0.6 * guess).astype(float)
    rest = np.tile(np.arange(80) / 100, 500)
    low, high = ppi_mean_ci(truth, guess, rest, alpha=0.05)
    return {
        "Guess": guess.tolist(),
        "Truth": truth.tolist(),
        "Value": float(ppi_mean_pointestimate(truth, guess, rest)[0]),
        "Low": float(low[0]),
        "High": float(high[0]),
    }


def score(values: Array, least: float, most: float) -> dict[str, Any]:
    """The extreme means that Pearson's test allows, by a search over distributions."""
    seen, counts = np.unique(values, return_counts=True)
    support, share = np.append(seen, [least, most]), np.append(counts / len(values), [0, 0])
    constraints = [
        {"type": "eq", "fun": lambda q: q.sum() - 1},
        {"type": "ineq", "fun": lambda q: stats.chi2.ppf(0.95, 1) / len(values) - ((share - q) ** 2 / q).sum()},
    ]

    def bound(sign: int) -> float:
        found = optimize.minimize(
            lambda q: -sign * q @ support,
            (share + 1e-4) / (share + 1e-4).sum(),
            method="SLSQP",
            bounds=[(1e-10, 1)] * len(support),
            constraints=constraints,
            options={"ftol": 1e-12, "maxiter": 1000},
        )
        return float(found.x @ support)

    return {"Values": values.tolist(), "Least": least, "Most": most, "Low": bound(-1), "High": bound(1)}


def clustered() -> dict[str, Any]:
    """With equal documents, the usual correction of a cluster-robust variance is Bell and McCaffrey's."""
    docs = np.repeat(np.arange(12), 8)
    truth = (RANDOM.random(len(docs)) < RANDOM.beta(1, 1, 12)[docs]).astype(float)
    model = OLS(truth, np.ones(len(docs)))
    robust = model.fit(cov_type="cluster", cov_kwds={"groups": docs}).bse[0] ** 2
    return {"Docs": docs.tolist(), "Truth": truth.tolist(), "Excess": float(robust - model.fit().bse[0] ** 2)}


def table() -> dict[str, Any]:
    counts = np.array([[30, 12, 8], [22, 25, 13], [15, 40, 25]])
    test = stats.chi2_contingency(counts)
    first = np.concatenate([np.arange(n) < row[0] for row, n in zip(counts, counts.sum(1), strict=True)])
    ranks = np.repeat(np.arange(3), counts.sum(1))
    return {
        "Counts": counts.tolist(),
        "Chi2": float(test.statistic),
        "P": float(test.pvalue),
        "V": float(stats.contingency.association(counts)),
        "Trend": float(np.corrcoef(first, ranks)[0, 1] * np.sqrt(counts.sum())),
    }


def main() -> None:
    p = [0.01, 0.2, 0.03, 0.031, 0.9, 0.0004]
    reference = {
        "Powered": powered(),
        "Scores": [
            score(np.repeat([-1.0, 0, 1], [3, 40, 7]), -1, 1),
            score(np.repeat([-0.05, 0, 0.1], [10, 35, 5]), -0.8, 1),
        ],
        "Clustered": clustered(),
        "Table": table(),
        "P": p,
        "Q": stats.false_discovery_control(p).tolist(),
    }
    json.dump(reference, sys.stdout, separators=(",", ":"))
    print()


if __name__ == "__main__":
    main()
