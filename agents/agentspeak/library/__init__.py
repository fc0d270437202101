"""The standard library. Importing it fills the table of internal actions."""

# ruff: noqa: F401
from . import agents, beliefs, control, goals, lists, messages, plans, printing, strings, terms
