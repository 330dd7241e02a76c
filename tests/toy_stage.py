"""A program that adds a stage of its own: it learns which mark ends a sentence.

Run it with a treebank and a model path. It has no `__main__` guard, on purpose.
"""

import sys
from dataclasses import replace

import imsurreal
from imsurreal.nn.engine import dy
from imsurreal.stages import register_stage
from imsurreal.stages.base import Part, Stage, percentage


class FinalMark(Stage):
    supplies = frozenset({Part.FORMS})
    measure = "accuracy"

    def __init__(self, weights, settings, tables):
        super().__init__(weights, settings, tables)
        self.roots, self.marks = tables["roots"], tables["marks"]
        self.scores = weights.embeddings("scores", len(self.roots), len(self.marks))

    @classmethod
    def given(cls, reference):
        return replace(reference.gold, forms=None, spaces=None)

    @classmethod
    def build_tables(cls, treebanks, settings):
        return {
            "roots": sorted({each.tree.words[0].lemma for each in treebanks[0]}),
            "marks": sorted({each.gold.words[-1] for each in treebanks[0]}),
        }

    def mark_scores(self, draft):
        return self.scores[self.roots.index(draft.tree.words[0].lemma)]

    def loss(self, reference, training):
        right = self.marks.index(reference.gold.words[-1])
        return dy.pickneglogsoftmax(self.mark_scores(self.given(reference)), right)

    def predict(self, draft):
        mark = self.marks[self.mark_scores(draft).npvalue().argmax()]
        return replace(draft, forms=(*draft.words[:-1], mark))

    def score(self, references):
        return percentage([a.words[-1] == b.gold.words[-1] for a, b in zip(self.outcomes(references), references)])


register_stage("mark", FinalMark, after="inf")
treebank, model = sys.argv[1:]
changes = {"max_step": 200, "width": 8, "learning_rate": 0.05}
imsurreal.train(treebank, model, treebank, tasks=["mark", "tsp"], changes=changes)
realizer = imsurreal.load(model)
print(*(task for task, _ in realizer.stages))
for tree in imsurreal.read(treebank):
    print(*realizer.realize(tree, spaced=False).tokens)
