"""Message Batches: the same text at half the price, within a day."""
