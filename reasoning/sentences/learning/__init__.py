"""Models that learn to score pairs of sentences as people do."""
