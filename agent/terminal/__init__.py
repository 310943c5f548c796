"""The terminal front end. Like the pages, it only draws what is in the log."""
