"""How often a clause edit and its opposite give a real sentence back; or, with --show, the results of one edit.

    python benchmarks/edits.py en_gum-ud-dev.conllu
    python benchmarks/edits.py fr_gsd-ud-dev.conllu -m fr --show Voice=Pass --count 20

The second edit is made on the UD tree that the first one gave. An edit that is refused counts as a miss.
That tree cannot tell whether *we will* was once *we'll*, so a second figure lets short forms pass for full ones.
"""

import argparse
import random

import conllu

import imsurreal
from imsurreal.grammar.edits.reading import clause_of, has_tense, outer_copula, said_by
from imsurreal.grammar.verb_chain import is_verb
from imsurreal.inputs.reader import from_token_list
from imsurreal.languages import language_rules
from imsurreal.syntax.phrase import attested_phrases
from imsurreal.system.files import read_lines

ROUND_TRIPS = {"Polarity=Neg": "Polarity=Pos", "Voice=Pass": "Voice=Act"}


def suits(tokens, feature, language):
    """Whether the main clause is finite, does not say the feature yet, and has the parts that it needs."""
    root = attested_phrases(from_token_list(tokens).reference.gold)[0]
    name, _, value = feature.partition("=")
    if name == "Degree":
        return adjective(tokens) is not None
    clause, said = clause_of(root, language), {"Polarity": "Pos", "Voice": "Act"} | said_by(root, language)
    if not has_tense(clause) or value in said.get(name, ""):
        return False
    if name == "Voice":
        parts = ("nsubj", "obj" if value == "Pass" else "obl:agent")
        return is_verb(root) and not outer_copula(root) and all(map(root.first, parts))
    return name == "Polarity" or said.get("Mood") != "Imp"


def adjective(tokens):
    plain = (each for each in tokens if each["upos"] == "ADJ" and each["deprel"] == "root")
    return next((each for each in plain if (each["feats"] or {}).get("Degree", "Pos") == "Pos"), None)


def edited(realizer, tokens, feature):
    name, _, value = feature.partition("=")
    return realizer.realize(imsurreal.edit(tokens, **{name: value}))


def text_of(tokens):
    return from_token_list(tokens).reference.gold.text


def in_full(draft, language):
    return [language.in_full(draft.tree.words[word], form) for word, form in zip(draft.sequence, draft.words)]


def round_trip(realizer, sentences, feature, language, *, show_misses):
    exact = alike = refused = 0
    for tokens in sentences:
        gold = from_token_list(tokens).reference.gold
        try:
            there = edited(realizer, tokens, feature)
            back = edited(realizer, imsurreal.to_token_list(there), ROUND_TRIPS[feature])
        except imsurreal.InputError as error:
            texts, refused = [str(error)], refused + 1
        else:
            is_shortened = in_full(back, language) == in_full(gold, language) and back.words != gold.words
            exact, alike = exact + (back.text == gold.text), alike + (back.text == gold.text or is_shortened)
            texts = [] if back.text == gold.text or is_shortened else [there.text, back.text]
        if show_misses and texts:
            print(gold.text, *texts, "", sep="\n")
    total = max(1, len(sentences))
    print(
        f"{feature}, then {ROUND_TRIPS[feature]}: of {len(sentences)}, {exact} come back ({exact / total:.1%}), "
        f"{alike} but for short forms ({alike / total:.1%}); {refused} are refused"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file")
    parser.add_argument("-m", "--model", default="en")
    parser.add_argument("--misses", action="store_true", help="print each sentence that does not come back")
    parser.add_argument("--show", metavar="FEATURE", nargs="+", help="print a sample of each edit's results")
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--longest", type=int, default=25, help="words, in a sentence that is shown")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    realizer = imsurreal.load(options.model)
    language = language_rules(realizer.language)
    sentences = conllu.parse("\n".join(line.rstrip("\n") for line in read_lines(options.file)))
    for feature in options.show or ROUND_TRIPS:
        suitable = [tokens for tokens in sentences if suits(tokens, feature, language)]
        if not options.show:
            round_trip(realizer, suitable, feature, language, show_misses=options.misses)
            continue
        short = [tokens for tokens in suitable if len(tokens) <= options.longest]
        print(f"# {feature}")
        for tokens in random.Random(f"{options.seed} {feature}").sample(short, min(options.count, len(short))):
            try:
                result = edited(realizer, tokens, feature).text
            except imsurreal.InputError as error:
                result = f"refused: {error}"
            print(f"{text_of(tokens)}\n  {result}")


if __name__ == "__main__":
    main()
