"""Events about permits."""
