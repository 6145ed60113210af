import os
import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat

# `.ci/run` also gives the last release's manual and examples, which have to keep working.
ROOT = Path(os.environ.get("EVALSMITH_MANUAL", Path(__file__).parents[3]))


def test_the_page_of_the_manual_runs():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], check=True)
    assert Path("bot.rs").is_file()


def test_the_notebook_draws_a_board_and_a_plot_and_wins_its_match():
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=600).execute()
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {"image/svg+xml", "image/png", "text/html"} <= {kind for output in outputs for kind in output}
    assert re.match(r"'Elo \+\d+, from \+", outputs[-1]["text/plain"])


def test_a_net_from_pytorch_keeps_its_error_and_wins_its_match():
    script = [sys.executable, ROOT / "examples/train_in_torch.py"]
    said = subprocess.run(script, check=True, capture_output=True, text=True).stdout
    in_torch, in_engine, score = map(float, re.findall(r": ([\d.]+)", said))
    assert abs(in_torch - in_engine) < 0.05
    assert score > 70


def test_the_wheel_installs_the_command():
    said = subprocess.run(
        [Path(sys.executable).with_name("evalsmith"), "perft", "reversi", "5"], capture_output=True, check=True
    )
    assert b"1,396" in said.stdout or b"1396" in said.stdout
