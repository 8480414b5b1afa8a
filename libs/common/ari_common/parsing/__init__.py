"""Values as outside files write them, read the same way whatever the format of the file."""
