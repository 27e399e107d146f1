"""Stored files, in a folder or a bucket. Each is written once, under a name never used again."""
