"""The real command serving its page, and Chromium on it."""

import json
import os
import shutil
import subprocess
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
BINARY = os.environ.get("FEWLABEL_BINARY", ROOT / "target/debug/fewlabel")
AXE = ROOT / "target/tools/node_modules/axe-core/axe.min.js"
expect.set_options(timeout=60_000)


class Lab:
    """A folder, and the servers that run in it."""

    def __init__(self, folder):
        self.folder, self.servers = folder, []

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def run(self, *words):
        ran = subprocess.run([BINARY, *words], cwd=self.folder, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    def serve(self, *words, **more):
        line = [BINARY, "open", "--no-browser", *words]
        self.server = subprocess.Popen(line, cwd=self.folder, stdout=subprocess.PIPE, **more)
        self.servers.append(self.server)
        self.address = self.server.stdout.readline().decode().strip()
        return self.address

    def ask(self, action, project="t.csv", **details):
        body = json.dumps({"project": project, "action": action, **details}).encode()
        with urllib.request.urlopen(self.address + "api", body) as reply:
            return json.load(reply)


@pytest.fixture
def lab(tmp_path):
    (tmp_path / "lab").mkdir()
    lab = Lab(tmp_path / "lab")
    yield lab
    for server in lab.servers:
        server.kill()
        server.communicate()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1200, "height": 800})
    faults = []
    context.on("console", lambda line: line.type == "error" and faults.append(line.text))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    yield context.new_page()
    context.close()
    assert faults == []


@pytest.fixture
def audit(page):
    """Checks the screen on a desktop in light, and on a phone in the dark."""

    def check(name):
        page.evaluate(AXE.read_text())
        for width, scheme in [(360, "dark"), (1200, "light")]:
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme=scheme)
            if folder := os.environ.get("FEWLABEL_SCREENSHOTS"):
                page.screenshot(path=f"{folder}/{name}-{scheme}.png", full_page=True)
            found = page.evaluate("axe.run({preload: false}).then(all => all.violations)")
            serious = [own for own in found if own["impact"] in ("serious", "critical")]
            assert [(own["id"], own["nodes"][0]["html"]) for own in serious] == []
            assert page.evaluate("document.documentElement.scrollWidth") <= width, name

    return check
