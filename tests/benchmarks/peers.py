"""Each peer's own fastest way from a file of tokens to saved vectors: peers.py TOKENS OUT.npz SETTINGS_JSON"""

import json
import sys

import numpy as np


def with_gensim(tokens, model, dim, window, epochs, min_count, negative, sample, lr, seed, threads):
    from gensim.models import Word2Vec

    trained = Word2Vec(
        corpus_file=tokens, sg=model == "skipgram", vector_size=dim, window=window, epochs=epochs, min_count=min_count,
        negative=negative, sample=sample, alpha=lr, seed=seed, workers=threads,
    )  # fmt: skip
    return trained.wv.index_to_key, trained.wv.vectors


def with_fasttext(tokens, model, dim, window, epochs, min_count, negative, sample, lr, seed, threads):
    import fasttext

    fasttext.FastText.unsupervised_default["seed"] = seed
    trained = fasttext.train_unsupervised(
        tokens, model=model, dim=dim, ws=window, epoch=epochs, minCount=min_count, neg=negative, t=sample, lr=lr,
        thread=threads, verbose=0,
    )  # fmt: skip
    words = [word for word in trained.words if word != "</s>"]
    return words, np.array([trained.get_word_vector(word) for word in words])


if __name__ == "__main__":
    settings = json.loads(sys.argv[3])
    words, vectors = (with_fasttext if settings.pop("subwords", False) else with_gensim)(sys.argv[1], **settings)
    np.savez(sys.argv[2], words="\n".join(words), vectors=vectors)
