"""Turns sentence pairs into the numbers that a model learns from."""

from __future__ import annotations

from collections import Counter

from .comparison import Comparison
from .forms import Kind
from .prover import PartialProof


def proof_features(proof: PartialProof) -> dict[str, float]:
    """Table 3: for each kind of predicate, the total, how many were dropped, and their ratio."""
    totals = Counter(predicate.kind for predicate in proof.goal)
    dropped = Counter(predicate.kind for predicate in proof.dropped)
    features = {}
    for kind in Kind:
        features[f"{kind.lower()}_t"] = totals[kind]
        features[f"{kind.lower()}_d"] = dropped[kind]
        features[f"{kind.lower()}_r"] = dropped[kind] / totals[kind] if totals[kind] else 0.0
    return features


def logic_features(comparison: Comparison) -> dict[str, float]:
    """The paper's 9 scores and 108 features."""
    features = {}
    for mode, proofs in comparison.proofs.items():
        features[f"{mode}.score"] = comparison.score(mode)
        for side, proof in enumerate(proofs, 1):
            features[f"{mode}.{side}.score"] = proof.score
            features |= {f"{mode}.{side}.{k}": v for k, v in proof_features(proof).items()}
    return features
