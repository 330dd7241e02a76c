import subprocess
import sys
from pathlib import Path

from support import conllu


def test_a_stage_defined_in_one_file_is_trained_saved_loaded_and_run(tmp_path):
    marks = {"ask": "?", "shout": "!", "say": ".", "muse": "…"}
    rows = "1 {0} {0} VERB _ _ 0 root\n2 {1} stop PUNCT _ _ 1 punct"
    (tmp_path / "data").write_text("".join(conllu(rows.format(*pair)) for pair in marks.items()), encoding="utf-8")
    command = [sys.executable, "-X", "utf8", Path(__file__).parent.parent / "toy_stage.py", "data", "m"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert result.stdout.splitlines() == ["tsp mark", "ask ?", "shout !", "say .", "muse …"], result.stderr
