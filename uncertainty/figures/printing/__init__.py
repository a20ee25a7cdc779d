"""A scene as a PDF, SVG, PNG or GIF. Only the job that draws it imports Matplotlib."""
