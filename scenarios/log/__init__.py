"""A run's log. `schema` declares it, `recorder` and `writer` produce it, `reader` reads it back,
and `metrics` computes every figure. Reading a log imports neither Mesa nor the agents.
"""
