"""What a table's cells and headings say: numbers, dates, categories and the layout."""
