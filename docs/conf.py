"""How `make docs` builds the site.

Its source is the whole repository, so that a page's relative links work there and on the site.
"""

import re

import uncertainty
from tools.reference import INTERNAL, MARK, reference

project = "Uncertainty Maps"
release = uncertainty.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

root_doc = "docs/index"
include_patterns = ["docs/**.md", "CHANGELOG.md", "CONTRIBUTING.md", "README.md"]
exclude_patterns = [".*", "build", "node_modules"]
myst_heading_anchors = 3

default_role = "py:obj"
autodoc_default_options = {"members": True, "exclude-members": ",".join(INTERNAL)}
autodoc_typehints = "none"
napoleon_google_docstring = False
# Where a type would stand, we give shapes, which are no links.
napoleon_attr_annotations = napoleon_use_param = napoleon_use_rtype = False
napoleon_custom_sections = [("Attributes", "params_style")]
add_module_names = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = project
html_favicon = "../assets/icon.svg"
html_extra_path = ["index.html"]
html_copy_source = html_show_copyright = html_use_index = html_domain_indices = False


def fill_reference(_app, _page, source):
    if MARK in source[0]:
        source[0] = source[0].replace(MARK, reference())


def shorten_defaults(_app, _kind, _name, _object, _options, signature, returns):
    """A long run of numbers keeps its first and its last."""
    return signature and re.sub(r"(?<=\d, )([\d.]+, ){8,}", "..., ", signature), returns


def setup(app):
    app.connect("autodoc-process-signature", shorten_defaults)
    app.connect("source-read", fill_reference)
