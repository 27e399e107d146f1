"""Deciding on payments: statements, reconciliation and hypotheses."""
