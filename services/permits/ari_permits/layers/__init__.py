"""What the open-data vendors share. A layer is a published table with a row for each permit."""
