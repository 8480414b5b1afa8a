"""What discovery, processor, loader and exporter all know about the directory."""
