"""The formats of a report, by suffix. They stand apart so that the window can offer them before it loads a writer."""

FORMATS = {"pdf": "PDF document", "docx": "Word document", "html": "web page"}
