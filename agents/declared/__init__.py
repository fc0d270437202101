"""Agents that know their world's operators, and plan for themselves.

`progression` works out what an action did. The `planner` makes `assumptions` about what is open,
and follows the plan that `search` finds for that `task`, guided by its `relaxation`. Where a step
is in doubt, `sensing` finds a look among the `possible` states. `starts` lets guesses use
experience of a declared world's starts.
"""
