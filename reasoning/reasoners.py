"""The built-in reasoners, by the names that scenarios and the command line use."""

from .provers.resolution.reasoner import ResolutionReasoner
from .provers.sat import SatReasoner

REASONERS = {"resolution": ResolutionReasoner, "sat": SatReasoner}
"""Each reasoner's class, by its name."""
