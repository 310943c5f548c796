"""Pure functions on logs: inspect, replay, fork, compare and hand out."""
