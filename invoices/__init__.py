"""Documents, their reading, table import, and the books."""
