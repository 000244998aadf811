"""Files that ship with the app: examples, icon and report templates."""
