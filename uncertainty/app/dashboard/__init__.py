"""The Streamlit side: controls, links, the shared cache and the launcher."""
