"""Settings, folders and the model catalogue."""
