"""The peer of tags.py: python tags_peer.py DUMP COUNTS.json"""

import json
import sys
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

rows = pd.read_csv(sys.argv[1], keep_default_na=False).drop_duplicates(["Title", "Body", "Tags"])
vectorizer = CountVectorizer(tokenizer=str.split, token_pattern=None, lowercase=False, binary=True)
counts = vectorizer.fit_transform(rows.Tags).sum(axis=0).A1.tolist()
Path(sys.argv[2]).write_text(
    json.dumps({"rows": len(rows), "counts": dict(zip(vectorizer.get_feature_names_out(), counts, strict=True))})
)
