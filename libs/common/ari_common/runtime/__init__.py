"""The log, the ledger and the loops that every service runs. It knows nothing of real estate."""
