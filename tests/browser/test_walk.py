"""Random walks over every page. WALKS=50 takes more of them."""

import os

import pytest

from tests.browser.walk import Walk

STEPS = 25


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "1"))))
def test_controls_address_and_results_agree_after_every_step(visit, server_log, seed, request):
    if seed % 2:  # The first walk, and every other, also looks for errors in the drawing.
        request.getfixturevalue("without_plots")
    walk, earlier = Walk(visit, seed), len(server_log.read_text())
    for _ in range(STEPS):
        walk.step()
        assert "Traceback" not in server_log.read_text()[earlier:], walk.steps
    # A late message must not undo what has been checked.
    walk.page.wait_for_timeout(1000)
    walk.check()
