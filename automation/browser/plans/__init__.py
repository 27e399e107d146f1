"""How to work each ledger's pages, as data. The web process reads these for the action preview."""
