"""Internal: the dashboard, alerts and reports."""
