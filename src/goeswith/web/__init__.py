"""What every page, sheet and server shares. Only `guard`, `keys` and `server` need a web stack."""
