"""Glassloop: an agent whose every step can be seen. Start reading at `loop.py`."""
