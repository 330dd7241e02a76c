"""Tables as TSV that other programs read rightly."""

import csv
import io

from imsurreal.analysis.tables import Table, write_tsv


def test_text_stays_text():
    rows = [['"', -1], ["=1+1", -0.5], ["@home", None], ["-", 2], ["a\tb\u2028c", 3]]
    write_tsv(Table("", ["lemma", "value"], rows), file := io.StringIO())
    assert list(csv.reader(file.getvalue().splitlines(), dialect="excel-tab")) == [
        ["lemma", "value"],
        ['"', "-1"],
        ["'=1+1", "-0.500000"],
        ["'@home", ""],
        ["-", "2"],
        ["a\\tb\\u2028c", "3"],
    ]
