"""The lessons as a static site. `assets/course/` has its pages, styles and scripts."""
