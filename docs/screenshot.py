"""Draws docs/page.png: `python docs/screenshot.py FEWLABEL`. Needs Playwright and Chromium."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright


def main(binary: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([binary, "example", "concrete", "-o", "mixes.csv"], cwd=folder, check=True)
        line = [str(binary), "open", "mixes.csv", "--target=compressive_strength", "--no-browser"]
        with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1340, "height": 1060})
                page.goto(server.stdout.readline().strip() + "#standing")
                page.locator("figure").first.wait_for()
                page.screenshot(path=Path(__file__).with_name("page.png"))
            finally:
                server.kill()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
