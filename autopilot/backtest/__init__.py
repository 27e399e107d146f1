"""Replays a business's history through the autopilot, a day at a time."""
