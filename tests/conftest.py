import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """Public corpora with known answers, which are not ours to ship."""
    folder = Path(os.environ.get("HITMARK_CORPORA", Path(__file__).parents[2] / "shared" / "corpora"))
    if not folder.is_dir():
        pytest.skip("the public corpora are absent; set HITMARK_CORPORA to their folder")
    return folder


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keeps projects, logs and preferences out of the real user's folders."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HITMARK_HOME", str(home))
    return home
