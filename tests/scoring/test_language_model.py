"""Language models through `transformers`: tiny random ones made here, and distilgpt2 if it is in the cache."""

import json
import shutil

import pytest
from click.testing import CliRunner
from support import ROOT, conllu, run

import imsurreal
from imsurreal.cli import cli
from imsurreal.scoring.garbling import Garbled
from imsurreal.scoring.scores import score_files

pytest.importorskip("torch", reason="the extra lm is not installed")
pytest.importorskip("transformers", reason="the extra lm is not installed")

import huggingface_hub
import tokenizers
import torch
import transformers

from imsurreal.scoring.language_model.reader import LanguageModel

EXAMPLES = ROOT / "examples"
DISTILGPT2 = "distilbert/distilgpt2"
needs_download = pytest.mark.skipif(
    not isinstance(huggingface_hub.try_to_load_from_cache(DISTILGPT2, "model.safetensors"), str),
    reason=f"{DISTILGPT2} is not in the cache: .ci/language-model shows how to fetch it",
)

SIZES = {"vocab_size": 256, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
SIZES |= {"initializer_range": 0.3, "bos_token_id": None, "eos_token_id": None}
CONFIGS = {
    "gpt2": transformers.GPT2Config(**SIZES, max_position_embeddings=56),
    "llama": transformers.LlamaConfig(**SIZES, intermediate_size=16),
    "neo": transformers.GPTNeoConfig(**SIZES, attention_types=[[["global", "local"], 1]], window_size=32),
    "mistral": transformers.MistralConfig(**SIZES, intermediate_size=16, num_key_value_heads=2, sliding_window=32),
    "bloom": transformers.BloomConfig(**SIZES),
    "mamba": transformers.MambaConfig(**SIZES),
    "bert": transformers.BertConfig(**SIZES, intermediate_size=16),
}


@pytest.fixture(scope="module", autouse=True)
def offline():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_OFFLINE", "1")
        patch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
        yield


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A folder with a model of each kind. Their tokens are bytes."""
    folder, as_bytes = tmp_path_factory.mktemp("tiny"), tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    vocabulary = {letter: number for number, letter in enumerate(sorted(as_bytes.alphabet()))}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    tokenizer.pre_tokenizer = as_bytes
    torch.manual_seed(1)
    for name, config in CONFIGS.items():
        transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder / name)
        transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder / name)
    return folder


@pytest.mark.parametrize("kind", [kind for kind in CONFIGS if kind != "bert"])
def test_scores_are_those_of_the_library_s_own_loss(kind, tiny, caplog):
    shares = kind not in ("bloom", "mamba")
    model, plain = LanguageModel(tiny / kind), transformers.AutoModelForCausalLM.from_pretrained(tiny / kind)
    texts = ["owls hoot at night", "owls at night hoot", "at night owls hoot", "owls hoot", "owls hoot", "night " * 8]
    sequences = list(map(model.encode, texts))
    for sequence, read in zip(sequences, model.log_probabilities(sequences), strict=True):
        tokens = torch.tensor([sequence])
        assert -sum(read) / len(read) == pytest.approx(plain(tokens, labels=tokens).loss.item(), abs=1e-4)
    assert model.shares_prefixes == shares
    assert ("it is slower" in caplog.text) != shares


@pytest.mark.parametrize("kind", ["gpt2", "llama", "mamba"])
def test_rounded_scores_are_close_to_the_exact_ones(kind, tiny):
    exact, rounded = LanguageModel(tiny / kind), LanguageModel(tiny / kind, rounded=True)
    sequences = list(map(exact.encode, ["owls hoot at night", "owls at night hoot"]))
    assert rounded.log_probabilities(sequences) == [
        pytest.approx(exact.read_alone(each), abs=0.15) for each in sequences
    ]


@pytest.mark.parametrize(("special", "start"), [({"bos_token": "^", "eos_token": "$"}, "^"), ({"eos_token": "$"}, "$")])
def test_a_sentence_opens_with_the_start_token(special, start, tiny, tmp_path):
    folder = shutil.copytree(tiny / "llama", tmp_path / "copy")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **special)
    tokenizer.save_pretrained(folder)
    assert tokenizer.convert_ids_to_tokens(LanguageModel(folder).encode("ab")[:3]) == [start, "a", "b"]


def test_evaluate_counts_garbled_sentences(tiny, tmp_path, caplog):
    model = LanguageModel(tiny / "gpt2")
    best, worst = "owls hoot", "owls hoot at night"  # to a random model, longer is less likely
    loss = sum(model.read_alone(model.encode(best))) - sum(model.read_alone(model.encode(worst)))
    pairs = [(best, worst), (worst, best), ("we won’t", "we will not"), (best, ""), ("owl " * 20, "bat " * 20)]
    for name, side in zip(("gold", "out"), zip(*pairs)):
        (tmp_path / name).write_text("".join(f"{text}\n" for text in side), encoding="utf-8")
    scores = score_files(tmp_path / "gold", tmp_path / "out", lm=tiny / "gpt2", by_sentence=True)
    assert scores.garbled == Garbled(50, 2, pytest.approx(0, abs=1e-3))
    assert [each.garbled for each in scores.by_sentence] == [True, False, False, True, None]
    assert "leaves out 1 of 5 sentences" in caplog.text

    result = CliRunner().invoke(
        cli, ["evaluate", f"{tmp_path}/gold", f"{tmp_path}/out", "--sentences", "--lm", f"{tiny}/gpt2"]
    )
    assert "Garbled 50.00 2 sentences" in " ".join(result.stderr.split())
    header, first = (line.split("\t")[4:] for line in result.stdout.splitlines()[:2])
    assert dict(zip(header, first)) == {"garbled": "yes", "loss": f"{loss:.2f}", "reference": best, "output": worst}


def test_a_model_that_is_not_causal_is_refused(tiny, tmp_path):
    transformers.T5Config().save_pretrained(tmp_path)
    for folder in (tiny / "bert", tmp_path):
        with pytest.raises(imsurreal.InputError, match="is not a causal language model"):
            LanguageModel(folder)


def test_a_model_s_own_code_is_not_run(tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}))
    with pytest.raises(imsurreal.InputError, match="code of its own, which is never run"):
        LanguageModel(tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("damaged", ["config.json", "model.safetensors", "tokenizer.json"])
@pytest.mark.parametrize("missing", [False, True])
def test_a_damaged_folder_is_refused(damaged, missing, tiny, tmp_path):
    folder = shutil.copytree(tiny / "gpt2", tmp_path / "copy")
    (folder / damaged).write_text("{")
    if missing:
        (folder / damaged).unlink()
    with pytest.raises(imsurreal.InputError, match=f"the language model {folder} "):
        LanguageModel(folder)


@pytest.mark.parametrize(
    ("name", "message"),
    [("nobody/nothing", "the hub cannot be reached"), ("./no/such/folder", "no such folder"), (__file__, "is a file")],
)
def test_a_wrong_name_is_refused(name, message):
    with pytest.raises(imsurreal.InputError, match=message):
        imsurreal.load("en", lm=name)


def test_jobs_pipes_and_skipping_work_with_a_language_model(tiny):
    options = ["-m", "en-deep", "--lm", tiny / "gpt2", "--lm-weight", 3, "--jobs", 2, "--skip-invalid"]
    cycle = conllu("1 owl _ NOUN _ _ 2 A1\n2 hoot _ VERB _ _ 1 A2")
    result = run("realize", *options, stdin=cycle + (EXAMPLES / "deep.conllu").read_text())
    realizer = imsurreal.load("en-deep", lm=tiny / "gpt2", lm_weight=3)
    texts = [draft.text for draft in realizer.realize_all(imsurreal.read(EXAMPLES / "deep.conllu"))]
    assert result.stdout.splitlines() == ["", *texts]
    assert texts != (EXAMPLES / "deep.txt").read_text().splitlines()
    assert "sentence 1 is skipped" in result.stderr
    assert all(line.startswith("Warning: ") for line in result.stderr.splitlines())


@needs_download
@pytest.mark.parametrize("phrase", ["big red barn", "old wooden barn", "international monetary fund"])
def test_a_real_model_knows_the_usual_order(phrase):
    *adjectives, noun = phrase.split()
    words = [imsurreal.Word(noun, "NOUN"), *(imsurreal.Word(each, "ADJ", relation="amod") for each in adjectives)]
    tree, _ = imsurreal.build_tree(words, [-1, 0, 0])
    assert imsurreal.load("en", lm=DISTILGPT2, lm_weight=5).realize(tree).text.lower() == phrase


@needs_download
def test_a_real_model_scores_a_tree_as_it_scores_each_sentence():
    model = LanguageModel(DISTILGPT2)
    sequences = list(map(model.encode, ["She lives in Paris.", "She lives at Paris.", "She in Paris lives."]))
    together = model.log_probabilities(sequences)
    assert model.shares_prefixes
    assert together == [pytest.approx(model.read_alone(sequence), abs=1e-3) for sequence in sequences]
    assert max(together, key=sum) is together[0]
