"""The pages of parcels, addresses and contractors, and their search."""
