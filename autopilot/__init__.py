"""Deciding on bills: coding, routing, policy and the review workbench."""
