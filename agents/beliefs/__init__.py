"""The belief base, and the revision that keeps it consistent."""
