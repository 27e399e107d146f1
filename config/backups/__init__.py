"""A backup is one ZIP with an installation's database, files and keys."""
