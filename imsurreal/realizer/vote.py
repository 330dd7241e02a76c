"""The papers' ensemble: a majority vote over whole sentences."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from imsurreal.errors import InputError
from imsurreal.scoring.outputs import Output, read_in_step
from imsurreal.system.files import FilePath, display_name


def majority(keys: Sequence[Hashable]) -> int:
    """The index of the first of the most frequent keys; the earliest wins a tie."""
    votes = Counter(keys)
    return max(range(len(keys)), key=lambda index: votes[keys[index]])


def vote_files(paths: Sequence[FilePath]) -> Iterator[Output]:
    """Stream each sentence's winner among output files of one format. A file that skipped the sentence abstains."""
    for outputs in read_in_step(paths):
        voters = [(path, output) for path, output in zip(paths, outputs) if output.sentence] or [(paths[0], outputs[0])]
        if len({output.layout for _, output in voters}) > 1:
            listed = ", ".join(f"{display_name(path)} holds {output.layout}" for path, output in voters)
            raise InputError(f"the files of an ensemble must have one format: {listed}")
        yield voters[majority([tuple(output.sentence.split()) for _, output in voters])][1]
