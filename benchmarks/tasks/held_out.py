"""Held-out tasks and their tools. No prompt may be tuned on them.

The data is invented, and the answers are model-labelled.
"""

TOOLSETS = {}
HELD_OUT = []
