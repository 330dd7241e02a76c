"""Compressed files, and outputs that appear whole or not at all."""

import os
import stat

import pytest

from imsurreal.errors import InputError
from imsurreal.system.files import read_lines, write_text

LINES = [f"ligne {number} écrite" for number in range(500)]


def write(path):
    with write_text(path) as file:
        file.writelines(line + "\n" for line in LINES)
    return path


@pytest.mark.parametrize(("name", "magic"), [("a.txt", b"ligne"), ("a.gz", b"\x1f\x8b"), ("a.xz", b"\xfd7zXZ")])
def test_round_trip(tmp_path, name, magic):
    path = write(tmp_path / name)
    assert path.read_bytes().startswith(magic)
    assert list(read_lines(path)) == LINES
    assert os.listdir(tmp_path) == [name]


@pytest.mark.parametrize("name", ["a.gz", "a.xz"])
@pytest.mark.parametrize("damage", [lambda data: data[:-40], lambda data: data[:60] + bytes(40) + data[100:]])
def test_a_damaged_archive_is_refused(tmp_path, name, damage):
    path = write(tmp_path / name)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=name):
        list(read_lines(path))


def test_unreadable_and_unwritable_paths(tmp_path):
    for path in (tmp_path, tmp_path / "absent" / "a.txt"):
        with pytest.raises(InputError, match="cannot read"):
            list(read_lines(path))
        with pytest.raises(InputError, match="cannot write"):
            write(path)


@pytest.mark.parametrize("failure", [InputError, KeyboardInterrupt])
def test_a_failed_run_leaves_the_old_file(tmp_path, failure):
    path = write(tmp_path / "a.txt")
    with pytest.raises(failure), write_text(path) as file:
        file.write("half")
        raise failure
    assert list(read_lines(path)) == LINES
    assert os.listdir(tmp_path) == ["a.txt"]


def test_replacing_keeps_links_and_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write(link)
    assert link.is_symlink()
    assert list(read_lines(target)) == LINES
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


def test_the_given_name_chooses_the_compression(tmp_path):
    (tmp_path / "link.gz").symlink_to(tmp_path / "blob")
    assert list(read_lines(write(tmp_path / "link.gz"))) == LINES


def test_a_very_long_name(tmp_path):
    assert list(read_lines(write(tmp_path / ("n" * 250 + ".gz")))) == LINES


def test_a_named_pipe_is_written_in_place(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    descriptor = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with write_text(pipe) as file:
        file.write("through\n")
    assert os.read(descriptor, 100) == b"through\n"
    os.close(descriptor)
