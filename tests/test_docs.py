"""The tutorials do what they say, and every link between pages leads somewhere."""

import re
import shlex

import pytest
import toy
from support import ROOT, run

TUTORIALS = (ROOT / "docs/tutorials.md").read_text(encoding="utf-8")
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("models/**/*.md")]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", TUTORIALS, re.DOTALL)


@pytest.mark.parametrize("code", blocks("python"), ids=["editing", "data"])
def test_a_tutorials_program_prints_what_its_comments_say(code, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", code)


def test_the_first_command_prints_what_is_shown():
    command, _, shown = blocks("console")[0].partition("\n")
    assert run(*shlex.split(command)[2:], cwd=ROOT).stdout == shown


def test_a_new_language_is_trained_and_scored(tmp_path):
    """A toy treebank stands in for the download, which has tests of its own, and the training is cut short."""
    download, train, realize, evaluate = (shlex.split(line)[1:] for line in blocks("sh")[0].splitlines())
    (tmp_path / download[-1]).mkdir()
    for seed, flag in enumerate(["-t", "-d"]):
        (tmp_path / train[train.index(flag) + 1]).write_text(toy.treebank(80, seed), encoding="utf-8")
    run(*train, "--max-step", 600, "--hid-dim", 24, cwd=tmp_path)
    run(*realize, cwd=tmp_path)
    scored = run(*evaluate, cwd=tmp_path)
    assert float(scored.stdout) > 50
    assert "Blemished" in scored.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    broken = []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M) if anchor and path.exists() else []
        anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
        if not path.exists() or (anchor and anchor not in anchors):
            broken.append(f"{target}#{anchor}")
    assert broken == []
