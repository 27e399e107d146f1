"""From a file that someone sent to the bills in it."""
