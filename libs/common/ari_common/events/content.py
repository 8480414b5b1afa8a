"""Events about content."""
