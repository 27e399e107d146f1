"""Bank and supplier statements as rows. Nothing here imports Django but `storing`."""
