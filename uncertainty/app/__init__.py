"""All that needs a server or makes a site."""
