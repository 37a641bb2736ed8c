"""The same job with pandas and fastText: interactions_peer.py ANSWERS QUESTIONS OUT.npz SUBSAMPLING"""

import sys
from pathlib import Path

import fasttext
import numpy as np
import pandas as pd

answers, questions, text = pd.read_csv(sys.argv[1]), pd.read_csv(sys.argv[2]), Path(sys.argv[3]).with_suffix(".txt")
tags = questions.set_index("question_id")["tags"].fillna("").map(lambda cell: sorted(set(cell.split())))
spelled = tags.map(lambda own: "".join(chr(0xE100 + int(tag)) for tag in own))
answers = answers[answers["answered_correctly"] >= 0].sort_values(["user_id", "timestamp"], kind="stable")
words = answers["content_id"].map(spelled) + answers["answered_correctly"].map({0: "\ue000", 1: "\ue001"})
text.write_text("\n".join(words.groupby(answers["user_id"]).agg(" ".join)) + "\n", "utf-8")

distinct, vectors = words.unique(), {}
for name in ("cbow", "skipgram"):
    model = fasttext.train_unsupervised(
        str(text), model=name, dim=200, ws=6, epoch=5, minn=1, maxn=1, minCount=1, bucket=20_000,
        t=float(sys.argv[4]) or 1, thread=2, verbose=0,
    )  # fmt: skip
    vectors[name] = np.array([model[word] for word in distinct])
tokens = [" ".join([*(str(ord(c) - 0xE100) for c in word[:-1]), str(ord(word[-1]) - 0xE000)]) for word in distinct]
np.savez(sys.argv[3], tokens=tokens, **vectors)
