"""The list of firms and their host names, kept in the public schema."""
