"""Building permits, as the services share them."""
