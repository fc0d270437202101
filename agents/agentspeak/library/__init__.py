"""The standard library. Importing it fills the table of internal actions."""

from . import agents, beliefs, control, goals, lists, messages, plans, printing, strings, terms

__all__ = [
    "agents",
    "beliefs",
    "control",
    "goals",
    "lists",
    "messages",
    "plans",
    "printing",
    "strings",
    "terms",
]
