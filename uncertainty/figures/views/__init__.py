"""A folder for each page, and for each figure that only lessons show."""
