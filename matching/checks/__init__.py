"""Each check is a pure function that returns its findings as data."""
