"""One reader for every kind of imported table. Pure: no Django, clock or network."""
