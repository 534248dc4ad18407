"""Scores two column files with another tool, through the least reader that it needs. Prints strict F."""

import sys
from pathlib import Path


def tags(path):
    blocks = Path(path).read_text(encoding="utf-8").strip().split("\n\n")
    return [[line.rsplit(None, 1)[1] for line in block.split("\n")] for block in blocks]


def seqeval(gold, system):
    from seqeval.metrics import f1_score

    return f1_score(gold, system)


def seqscore(gold, system):
    from seqscore.scoring import score_label_sequences

    return score_label_sequences(system, gold, "BIO", repair="conlleval")[0].f1


def nervaluate(gold, system):
    from nervaluate import Evaluator

    labels = sorted({tag[2:] for sentence in gold for tag in sentence} - {""})
    return Evaluator(gold, system, tags=labels, loader="list").evaluate()["overall"]["strict"].f1


PEERS = {peer.__name__: peer for peer in (seqeval, seqscore, nervaluate)}

if __name__ == "__main__":
    print(PEERS[sys.argv[1]](tags(sys.argv[2]), tags(sys.argv[3])))
