"""Scores may not get worse. After making them better: python -m benchmarks.tracking --store"""

import json

import pytest

from benchmarks import tracking
from tests import needs

SCORES = json.loads(tracking.STORED.read_text())["scores"]
# Processors round differently, which can tip a sighting or two.
LEEWAY = 0.005
LOWER_IS_BETTER = {"position_error_m", "false_gestures"}


@pytest.mark.parametrize("name", SCORES)
def test_scores_are_no_worse_than_the_stored_ones(name, tmp_path):
    recording = needs.shared("tracking/recordings") / name
    if name in tracking.STAGED:
        uv = needs.ROOT / ".tools/bin/uv"
        uv = uv if uv.exists() else needs.program("uv")
        recording = tracking.staged(name, tracking.STORED_SEED, tmp_path, uv)
    now = tracking.kept(recording)
    worse = {
        measure: (stored, now[measure])
        for measure, stored in SCORES[name].items()
        if (now[measure] - stored) * (1 if measure in LOWER_IS_BETTER else -1) > LEEWAY
    }
    assert not worse
