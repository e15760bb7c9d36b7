"""Finding the browser's program."""

import subprocess
import sys

import pytest

from topiccrawl.download.browser.finding import find_browser, missing_browser


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a program on a computer that has none."""
    for name in ("HOME", "PROGRAMFILES"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("PLAYWRIGHT_BROWSERS_PATH", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    def put(path):
        (program := tmp_path / path).parent.mkdir(parents=True)
        program.touch(0o755)
        return str(program)

    return put


@pytest.mark.parametrize(
    ("platform", "setting", "path"),
    [
        ("linux", "", "bin/google-chrome"),
        ("linux", "", ".cache/ms-playwright/chromium-1200/chrome-linux64/chrome"),
        ("linux", "", ".cache/ms-playwright/chromium_headless_shell-1200/chrome-linux/headless_shell"),
        ("linux", "", "Microsoft/Edge/Application/msedge.exe"),
        ("darwin", "", "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
        ("darwin", "~/Brave.app", "Brave.app/Contents/MacOS/Brave"),
        ("linux", " ~/own/browser ", "own/browser"),
    ],
)
def test_a_browser_is_found(install, monkeypatch, platform, setting, path):
    monkeypatch.setattr(sys, "platform", platform)
    program = install(path)
    assert (find_browser(setting), missing_browser(setting)) == (program, "")


@pytest.mark.usefixtures("install")
@pytest.mark.parametrize(
    ("setting", "cause"), [("", "no browser was found"), ("None", "turned off"), ("/no/chrome", "no such program")]
)
def test_the_cause_of_a_missing_browser_is_given(setting, cause):
    assert cause in missing_browser(setting)


def test_without_playwright_the_extra_is_named():
    code = """import sys; sys.modules["playwright"] = None
from topiccrawl.download.browser import finding, process
print(finding.missing_browser(""))"""
    assert "topiccrawl[browser]" in subprocess.check_output([sys.executable, "-c", code], text=True)
