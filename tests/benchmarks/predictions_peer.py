"""A linear SVM on word and character TF-IDF: python predictions_peer.py TRAIN TEST OUT COLUMN..."""

import sys

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_union
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

train, test = (pd.read_csv(path, keep_default_na=False) for path in sys.argv[1:3])
texts = [rows[sys.argv[4:]].agg(" ".join, axis=1).str.replace(r"<[^>]+>", " ", regex=True) for rows in (train, test)]
shared = {"sublinear_tf": True, "min_df": 2}
features = make_union(
    TfidfVectorizer(ngram_range=(1, 2), **shared), TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), **shared)
)
labels = MultiLabelBinarizer(sparse_output=True)
svm = OneVsRestClassifier(LinearSVC(C=0.5), n_jobs=-1).fit(
    features.fit_transform(texts[0]), labels.fit_transform(train.tags.str.split())
)
scores = svm.decision_function(features.transform(texts[1]))
chosen = [
    [best, *(i for i in (row > -0.35).nonzero()[0] if i != best)]
    for row, best in zip(scores, scores.argmax(axis=1), strict=True)
]
test.assign(predicted_tags=[" ".join(labels.classes_[own]) for own in chosen]).to_csv(sys.argv[3], index=False)
