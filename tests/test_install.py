"""The base install, alone and outside the checkout, runs the main job."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# Every package that only an extra brings is made unimportable.
RUN_DEMO = """
import sys
extras = "torch pandas pyarrow sklearn dask distributed PIL".split()
sys.modules.update(dict.fromkeys(extras))
sys.path.insert(0, sys.argv.pop())
from goeswith import cli
assert cli.__file__.startswith(sys.path[0])
sys.argv[1:] = ["demo"]
cli.main()
"""


def test_a_built_wheel_runs_the_demo_without_any_extra(tmp_path):
    install = ["pip", "install", "--no-deps", "--no-build-isolation", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", *install, ROOT], check=True, capture_output=True)
    subprocess.run([sys.executable, "-c", RUN_DEMO, tmp_path / "site"], check=True, cwd=tmp_path)
    assert json.loads((tmp_path / "goeswith-demo" / "bundles.json").read_text())["bundles"]


def test_the_base_install_has_no_torch():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert not [name for name in project["dependencies"] if name.startswith("torch")]
