"""Supplier identity, orders, and the checks that find facts about a bill."""
