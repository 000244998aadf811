"""The main window: menus, files, recovery and help."""
