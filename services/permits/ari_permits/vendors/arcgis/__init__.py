"""ArcGIS feature layers and tables."""
