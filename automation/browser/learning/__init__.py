"""Learns from the agent's episodes which element a plan means."""
