"""A causal language model, through `transformers`. That and `torch` are optional: import this on demand."""

import logging
import math
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from imsurreal.errors import InputError
from imsurreal.scoring.language_model.prefix_tree import PrefixTree, prefix_trees
from imsurreal.system.files import FilePath
from imsurreal.system.memory import is_out_of_memory

try:
    import torch
    import transformers

    from imsurreal.scoring.language_model.products import speed_up_products
except ModuleNotFoundError as missing:
    raise InputError(f"a language model needs {missing.name}: pip install 'imsurreal[lm]'") from None

log = logging.getLogger(__name__)

# Both bound the memory, as each token that is read gets a score for the whole vocabulary.
_MOST_TOKENS = 1024  # of a sentence
_MOST_NODES = 384  # of a prefix tree
_SIZE_STEP = 8  # oneDNN keeps code for each size of input that it has met, which would add up to a gigabyte
_WINDOW = re.compile(r".*window(_size)?|attention_chunk_size")  # how configurations name the reach of local attention
_PROBES = ("a b c d", "a b d c e", "a e", "b a c d")
_ROUNDING = 1e-3


class LanguageModel:
    def __init__(self, name: FilePath, *, rounded: bool = False) -> None:
        """`name` is a folder, or a name on the Hugging Face hub. Code that comes with a model is never run.

        `rounded` gives up exact scores for speed, so they may then differ a little from one processor to another.
        """
        self.name = os.fspath(name)
        self._tokenizer, self._network = _open(self.name)
        config = self._network.config.get_text_config()
        positions = getattr(config, "max_position_embeddings", None)
        self.context: int = min(positions, _MOST_TOKENS) if positions and positions > 0 else _MOST_TOKENS
        self._start = _start_of(self._tokenizer, config)
        # Local attention goes by a node's place in the input, or heeds our mask alone. Either is right within a window.
        self._most_nodes = min(_MOST_NODES, self.context, *_windows(config))
        probes = [self.encode(text)[: self.context] for text in _PROBES]
        if len(set(map(tuple, probes))) < len(probes):
            raise InputError(f"the language model {self.name} has no tokenizer that can read text")
        if len(self._tokenizer) > len(self._network.get_input_embeddings().weight):
            raise InputError(f"the language model {self.name} has a tokenizer with more tokens than it knows")
        if self._looks_ahead(probes[0]):
            raise _not_causal(self.name)
        self.shares_prefixes = self._reads_trees(probes)
        if not self.shares_prefixes:
            log.warning("the language model %s cannot share the candidates' prefixes, so it is slower", self.name)
        speed_up_products(self._network, partial(self.read_alone, probes[0]), rounded=rounded)

    def encode(self, text: str) -> list[int]:
        """The text between the model's start token and a line break, so that how it starts and ends is judged too."""
        return self._start + self._tokenizer.encode(f"{text}\n", add_special_tokens=False, verbose=False)

    def log_probabilities(self, sequences: Sequence[Sequence[int]]) -> list[list[float]]:
        """For each sequence, that of each token but the first."""
        if self.shares_prefixes:
            return self._read_together(sequences)
        read = {sequence: self.read_alone(sequence) for sequence in set(map(tuple, sequences))}
        return [read[tuple(sequence)] for sequence in sequences]

    def read_alone(self, sequence: Sequence[int]) -> list[float]:
        """As `log_probabilities` for one sequence, in the plain way that every model has."""
        if len(sequence) < 2:
            return []
        return self._predictions(sequence[:-1])[range(len(sequence) - 1), list(sequence[1:])].tolist()

    def _read_together(self, sequences: Sequence[Sequence[int]]) -> list[list[float]]:
        read: dict[int, list[float]] = {}
        for tree in prefix_trees(sequences, self._most_nodes):
            tree.pad(min(_SIZE_STEP * math.ceil(len(tree.tokens) / _SIZE_STEP), self.context))
            predictions = self._predictions(tree.tokens, **(_shape_of(tree) if len(tree.paths) > 1 else {}))
            read |= {each: predictions[path, list(sequences[each][1:])].tolist() for each, path in tree.paths.items()}
        return [read[number] for number in range(len(sequences))]

    def _predictions(self, tokens: Sequence[int], **inputs: Any) -> Any:
        """(tokens, vocabulary): the log-probabilities of what follows each token."""
        with torch.inference_mode():
            return self._network(torch.tensor([tokens]), use_cache=False, **inputs).logits[0].log_softmax(-1)

    def _looks_ahead(self, tokens: list[int]) -> bool:
        """A masked model such as BERT loads as a causal one without complaint."""
        first, second = self._predictions(tokens[:2]), self._predictions([tokens[0], tokens[0]])
        return not torch.allclose(first[0], second[0], rtol=0, atol=_ROUNDING)

    def _reads_trees(self, probes: list[list[int]]) -> bool:
        """Recurrent models, and those that take distances from the input's layout, fail at a tree or misread it."""
        try:
            together = self._read_together(probes)
        except (TypeError, ValueError, RuntimeError, IndexError, AssertionError):
            return False
        alone = map(self.read_alone, probes)
        return all(abs(a - b) < _ROUNDING for pair in zip(together, alone) for a, b in zip(*pair))


def _start_of(tokenizer: Any, config: Any) -> list[int]:
    """The token that opened each text in training. Where there is none, the end of the text before stands for it."""
    named = (tokenizer.bos_token_id, getattr(config, "bos_token_id", None), tokenizer.eos_token_id)
    usable = [token for token in named if isinstance(token, int) and 0 <= token < len(tokenizer)]
    return usable[:1] or tokenizer.encode("\n", add_special_tokens=False)


def _windows(config: Any) -> list[int]:
    sizes = [size for name, size in config.to_dict().items() if _WINDOW.fullmatch(name)]
    return [size for size in sizes if type(size) is int and size > 0]


def _shape_of(tree: PrefixTree) -> dict[str, Any]:
    """The inputs under which each node sees its own prefix alone."""
    mask = torch.where(torch.from_numpy(tree.visible()), 0.0, torch.finfo(torch.float32).min)
    return {"attention_mask": mask[None, None], "position_ids": torch.tensor([tree.depths])}


def _open(name: str) -> tuple[Any, Any]:
    """The tokenizer and the network."""
    if Path(name).is_file():
        raise InputError(f"the language model {name} is a file: give the folder that holds it and its config.json")
    with _loading(name):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    if config.is_encoder_decoder or type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        raise _not_causal(name)
    with _loading(name):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        network, report = transformers.AutoModelForCausalLM.from_pretrained(
            name, config=config, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
        )
    if absent := report["missing_keys"]:
        raise InputError(f"{name} is not a whole causal language model: it has no weights for {min(absent)}")
    return tokenizer, network.eval()


def _not_causal(name: str) -> InputError:
    return InputError(
        f"{name} is not a causal language model: it must be one that predicts the next word, "
        "such as HuggingFaceTB/SmolLM2-135M"
    )


@contextmanager
def _loading(name: str) -> Iterator[None]:
    """Keep the library's progress bars and advice off standard error, and make a message of any failure."""
    library = transformers.logging
    verbosity, had_bars = library.get_verbosity(), library.is_progress_bar_enabled()
    library.set_verbosity_error()
    library.disable_progress_bar()
    try:
        yield
    except Exception as error:  # each file format and each model's class has errors of its own
        if is_out_of_memory(error):
            raise
        raise InputError(f"the language model {name} cannot be loaded: {_cause(name, error)}") from None
    finally:
        library.set_verbosity(verbosity)
        if had_bars:
            library.enable_progress_bar()


def _cause(name: str, error: Exception) -> str:
    said = " ".join(str(error).split())
    if "trust_remote_code" in said:
        return "it needs code of its own, which is never run"
    if "couldn't connect" in said:
        return "it is no folder and not in the cache, and the hub cannot be reached or withholds it"
    if "not a valid model identifier" in said or "Repo id must" in said:
        return "there is no such folder, and the hub has no public model of that name"
    return said
