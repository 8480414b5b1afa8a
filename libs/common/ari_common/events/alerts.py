"""Events about alerts."""
