import subprocess
import sys

from prometheus_client import REGISTRY, Histogram
from prometheus_client.parser import text_string_to_metric_families

from persistence.latencies import LATENCY_BUCKETS_S, LatencyHistogram

LOAD_EVERYTHING = """
import importlib, pathlib, prometheus_client
import sagwan.game, sagwan.testing
for folder in ("actors", "gateway", "ops", "persistence"):
    for file in pathlib.Path(folder).rglob("*.py"):
        if "prometheus_client" in file.read_text(encoding="utf-8"):
            importlib.import_module(".".join(file.with_suffix("").parts))
with sagwan.testing.Game(sagwan.game.app):
    print(prometheus_client.generate_latest().decode())
"""


def test_every_metric_has_a_series_before_anything_has_happened(pytestconfig):
    """An alert on a rise misses the first failure of a series that begins at 1.

    So a module that declares a labelled metric also calls `labels` with each known value.
    """
    command = [sys.executable, "-c", LOAD_EVERYTHING]
    page = subprocess.check_output(command, cwd=pytestconfig.rootpath, text=True)
    series = {family.name: family.samples for family in text_string_to_metric_families(page)}
    assert [name for name, samples in series.items() if not samples] == []
    failures = {one.labels["cause"]: one.value for one in series["sagwan_projection_failures"]}
    assert failures.items() >= {("damage", 0), ("quarantine", 0), ("heroes", 0)}


def test_a_latency_histogram_gives_the_series_of_the_librarys_own():
    ours = LatencyHistogram("wait_seconds", "A wait")
    REGISTRY.unregister(ours)
    theirs = Histogram("wait_seconds", "A wait", buckets=LATENCY_BUCKETS_S, registry=None)
    series = []
    for histogram in (ours, theirs):
        for seconds in (0, 0.001, 0.0011, 0.3, 5, 60):
            histogram.observe(seconds)
        [family] = histogram.collect()
        *counted, created = family.samples
        series.append([family.type, created.name, *(sample[:3] for sample in counted)])
    assert series[0] == series[1]
