"""Codes each line from the business's own history, and says whether that is safe to publish."""
