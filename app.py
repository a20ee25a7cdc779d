"""Uncertainty Maps: ``streamlit run app.py``."""

import streamlit as st
from starlette.middleware import Middleware

from uncertainty.app.dashboard import ballot, code_files
from uncertainty.app.dashboard.launcher import prepare_server
from uncertainty.app.dashboard.page import navigate

if __name__ == "__main__":
    navigate()
else:
    # Streamlit imports a file that makes an App before it answers anyone.
    prepare_server()
    app = st.App(
        __file__,
        routes=[code_files.route(), ballot.route()],
        middleware=[Middleware(code_files.Preloading, without=f"{ballot.PREFIX}/")],
    )
