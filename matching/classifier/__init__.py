"""Names the main scenario of a bill from the checks' raw measurements."""
