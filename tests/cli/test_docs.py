import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rolecast.cli.main import app
from rolecast.config.load import load

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
stale_files = runpy.run_path(str(ROOT / "docs/generate.py"))["stale_files"]


def test_the_references_match_the_code():
    assert [path.name for path in stale_files(ROOT / "docs")] == [], "Run `make docs`."


@pytest.mark.parametrize("name", ["configuration.md", "commands.md", "rolecast.schema.json", "openapi.json"])
def test_a_stale_reference_is_noticed(name, tmp_path):
    for page in ("configuration.md", "commands.md"):
        shutil.copy(ROOT / "docs" / page, tmp_path)
    for path, text in stale_files(tmp_path).items():
        path.write_text(text, encoding="utf-8")
    assert stale_files(tmp_path) == {}

    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-20])

    assert list(stale_files(tmp_path)) == [tmp_path / name]


def test_the_list_of_commands_cuts_no_summary_short():
    listed = CliRunner().invoke(app, ["--help"], terminal_width=78).output.partition("Commands:")[2].splitlines()
    assert len(listed) > 20
    assert [line for line in listed if line.endswith("...")] == []


@pytest.mark.parametrize("page", ["README.md", "docs/configuration.md"])
def test_the_example_config_loads(page, tmp_path):
    (tmp_path / "rolecast.yaml").write_text(re.search(r"```yaml\n(.*?)```", (ROOT / page).read_text(), re.S)[1])
    assert "research" in load(tmp_path / "rolecast.yaml").agents


def test_links_lead_to_files():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_links_lead_to_headings():
    def anchors(page):
        prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
        headings = re.findall(r"^#+ (.*)", prose, re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    pattern = re.compile(r"\]\((?!http)([^)#]*)#([^)]+)\)")
    links = [(page, file, anchor) for page in PAGES for file, anchor in pattern.findall(page.read_text())]
    assert links
    assert [link for link in links if link[2] not in anchors(link[0].parent / link[1] if link[1] else link[0])] == []


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\((docs/[\w-]+\.md)\)", (ROOT / "README.md").read_text()))
    assert linked == {f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")}


def test_the_pages_that_the_source_names_exist():
    folders = [folder for folder in ROOT.glob("[a-z]*/") if folder.name != "build"]
    kinds = {".py", ".js", ".html", ".json", ".yml", ".yaml", ".toml", ".sh"}
    files = [*ROOT.iterdir(), *(file for folder in folders for file in folder.rglob("*"))]
    named = {
        (str(file.relative_to(ROOT)), page)
        for file in files
        if file.suffix in kinds
        for page in re.findall(r"\bdocs/[\w-]+\.md", file.read_text(encoding="utf-8", errors="replace"))
    }
    assert named
    assert {(file, page) for file, page in named if not (ROOT / page).exists()} == set()


def test_the_wheel_lists_every_package():
    folders = {init.parent.relative_to(ROOT) for init in ROOT.glob("[a-z]*/**/__init__.py")}
    source = {".".join(("rolecast", *folder.parts)) for folder in folders if folder.parts[0] not in ("tests", "build")}
    assert source == set(tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"])


@pytest.mark.system
def test_the_python_example_runs(provider, tmp_path):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/search.md").read_text(), re.S)[1]
    environment = os.environ | {"OPENAI_BASE_URL": f"{provider.url}/v1", "OPENAI_API_KEY": "key"}

    subprocess.run([sys.executable, "-c", example], cwd=tmp_path, env=environment, check=True)

    assert load(tmp_path / "rolecast.yaml").agents["research"].evidence == "rolecast.evidence.csv"
