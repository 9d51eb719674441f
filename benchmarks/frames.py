"""Frames a second and memory of the browser game in its busiest scenes, as a table for the docs.

`python -m benchmarks.frames` needs Linux and Chromium. It exits 1 if a least goal is missed.
"""

import argparse
import asyncio
import re
import sys
import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace
from playwright.async_api import Browser, async_playwright

from ops.serving import logs
from ops.serving.server import Settings, serving
from rules.match.commands import UseSkill
from tests.support.browser import find_chromium
from tests.support.matches import CONTENT, Game, Yard, character
from tests.support.recordings import commits_of

WARM_MS, MEASURED_MS = 4000, 5000
SCREENS = {
    "1280×720": {"viewport": {"width": 1280, "height": 720}},
    "390×664 at 3×": {
        "viewport": {"width": 390, "height": 664},
        "device_scale_factor": 3,
        "is_mobile": True,
        "has_touch": True,
    },
}
SLOWDOWNS = (1, 4)
HEAD = """\
| Scene | Screen | CPU | Frames a second | Script, ms a frame | CPU, ms a frame | Quality | Particles | Effects | Heap, MB | Page, MB |
|---|---|---|--:|--:|--:|---|--:|--:|--:|--:|
| Goal | | | 60 | | | | < 300 | < 30 | | < 200 |
| Limit | | | 30 | | | | < 500 | < 50 | | < 300 |"""  # noqa: E501

Scene = tuple[Game, int]
"""A match, and the time from which to play it."""


class Row(NamedTuple):
    fps: float
    script_ms: float
    cpu_ms: float
    quality: str
    particles: int
    effects: int
    heap_mb: float
    page_mb: float

    def __str__(self) -> str:
        return "{:.0f} | {:.1f} | {:.1f} | {} | {} | {} | {:.0f} | {:.0f}".format(*self)

    def is_within_limits(self) -> bool:
        return self.fps >= 30 and self.particles < 500 and self.effects < 50 and self.page_mb < 300


def party() -> Scene:
    """Four heroes cast all eight skills every 5 s, among as many enemies as the last wave has."""
    skills = {id: replace(skill, cooldown_ms=0) for id, skill in CONTENT.skills.items()}
    allies = [character(kind, 40, kind, tier=2) for kind in ("ranger", "dark_knight", "paladin")]
    yard = Yard("archmage", *allies, level=40, content=replace(CONTENT, skills=skills))
    for n in range(sum(row.count for row in CONTENT.waves if row.wave == CONTENT.waves[-1].wave)):
        yard.dummy(80 * (n % 9) - 320, 140 * (n // 9) - 140, attack=1, reach=150, speed=40)
    for _ in range(3):
        for n, hero in enumerate(yard.match.team("heroes")):
            yard.put(hero.id, 60 * n - 90)
        for slot, wait_ms in (("e", 100), ("w", 4900)):
            for hero in yard.match.team("heroes"):
                assert yard.act(hero.id, UseSkill(slot, *yard.at(100)))
            yard.wait(wait_ms)
    return yard, 0


def run() -> Scene:
    """The five seconds with the most events in a run that a skilled bot plays to its end."""
    game = Game([character("mage", 1)], "survivor")
    game.play()

    def events_after(start: int) -> int:
        return sum(len(events) for t, events in game.log if start <= t < start + MEASURED_MS)

    return game, max(range(WARM_MS, game.t - 2 * MEASURED_MS, 1000), key=events_after) - WARM_MS


SCENES = {"Party": party, "Run": run}


def proportional_mb(pid: int) -> float:
    """A process's own memory, and its share of what it has in common with others."""
    return int(re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]) / 1000


async def measure(
    browser: Browser, url: str, recording: list[object], screen: dict[str, Any], slowdown: int
) -> Row:
    context = await browser.new_context(**screen)
    page = await context.new_page()
    page.on("pageerror", lambda error: sys.exit(error.stack))
    script = Path(__file__).with_suffix(".js")
    await page.route("**/frames.js", lambda route: route.fulfill(path=script))
    await page.goto(url)
    await page.click(".brand")  # Sound needs a gesture.
    tab, system = await context.new_cdp_session(page), await browser.new_browser_cdp_session()
    await page.evaluate("async (r) => (await import('/frames.js')).play(...r)", recording)
    await tab.send("HeapProfiler.collectGarbage")
    await tab.send("Performance.enable", {"timeDomain": "threadTicks"})
    await tab.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})

    async def sample(after_ms: int) -> dict[str, Any]:
        await asyncio.sleep(after_ms / 1000)
        figures = await page.evaluate("async () => (await import('/frames.js')).take()")
        metrics = (await tab.send("Performance.getMetrics"))["metrics"]
        processes = (await system.send("SystemInfo.getProcessInfo"))["processInfo"]
        cpu = {"cpu": sum(process["cpuTime"] for process in processes), "processes": processes}
        return figures | {one["name"]: one["value"] for one in metrics} | cpu

    first, last = await sample(WARM_MS), await sample(MEASURED_MS)
    pages = (process["id"] for process in last["processes"] if process["type"] == "renderer")
    page_mb = max(map(proportional_mb, pages))
    await context.close()
    frames, ms, script_s, cpu_s = (
        last[key] - first[key] for key in ("frames", "ms", "ScriptDuration", "cpu")
    )
    return Row(
        1000 * frames / ms,
        1000 * script_s / frames,
        1000 * cpu_s / frames,
        *(last[key] for key in ("quality", "particles", "effects")),
        last["JSHeapUsedSize"] / 1e6,
        page_mb,
    )


def recording_of(scene: Callable[[], Scene]) -> tuple[str, int]:
    game, start = scene()
    commits = commits_of(game)
    until = start + WARM_MS + 2 * MEASURED_MS
    return msgspec.json.encode([one for one in commits if one.t <= until]).decode(), start


async def main(gpu: bool) -> bool:
    logs.configure("error")
    recordings = {name: list(recording_of(scene)) for name, scene in SCENES.items()}
    print(HEAD)
    met = True
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(db=f"{folder}/frames.db", port=0)
        async with serving(settings) as server, async_playwright() as playwright:
            browser = await playwright.chromium.launch(
                executable_path=find_chromium(headless=not gpu),
                args=["--disable-background-networking", *([] if gpu else ["--disable-gpu"])],
                headless=not gpu,
            )
            for scene, screen, slowdown in product(SCENES, SCREENS, SLOWDOWNS):
                row = await measure(
                    browser, server.url, recordings[scene], SCREENS[screen], slowdown
                )
                cpu = f"÷{slowdown}" if slowdown > 1 else "Full"
                print(f"| {scene} | {screen} | {cpu} | {row} |", flush=True)
                met &= row.is_within_limits()
    return met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.frames", description=__doc__)
    parser.add_argument("--gpu", action="store_true", help="draw in a window, with the GPU")
    sys.exit(0 if asyncio.run(main(parser.parse_args().gpu)) else 1)
