"""From a study to its plan. The window, the report and the CLI only show plans."""
