"""Firms, their client businesses, members and the audit trail."""
