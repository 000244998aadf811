"""The window: everything that is a widget."""
