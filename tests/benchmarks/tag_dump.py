"""A simulated Stack Exchange dump: Id, Title, Body and Tags, with bodies of HTML that span lines."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

TAGS, DUPLICATES, BATCH = 42_000, 0.3, 500_000


def joined(pieces, lengths, separator):
    return pc.binary_join(pa.ListArray.from_arrays(np.r_[0, np.cumsum(lengths)].astype(np.int32), pieces), separator)


def write_dump(path, rows):
    random = np.random.default_rng(0)
    letters = np.array(list("eeeettaaooiinnsshrdlcumwfgypbvk"))
    words = pa.array(["".join(random.choice(letters, n)) for n in random.integers(2, 9, 30_000)])
    tags = pa.array(["c#", "c++", "null", ".net", *(f"{words[i % 30_000]}-{i}" for i in range(TAGS - 4))])

    def common(values, number, skew):
        weights = 1 / (np.arange(len(values)) + 5) ** skew
        return values.take(random.choice(len(values), number, p=weights / weights.sum()))

    phrases = joined(common(words, 4_000_000, 1), np.full(1_000_000, 4), " ")

    def texts(number, fewest, most):
        lengths = random.integers(fewest, most + 1, number)
        return joined(phrases.take(random.integers(len(phrases), size=lengths.sum())), lengths, " ")

    with path.open("wb") as file:
        for start in range(0, rows, BATCH):
            size = min(BATCH, rows - start)
            new = round(size * (1 - DUPLICATES))
            lengths = random.choice(np.arange(1, 6), new, p=[0.14, 0.26, 0.29, 0.19, 0.12])
            body = [
                "<p>",
                texts(new, 2, 14),
                '</p>\n\n<pre><code>print("',
                texts(new, 1, 3),
                '", é)\n</code></pre>\n\n<p>',
                texts(new, 1, 9),
                "</p>\n",
            ]
            table = pa.table(
                {
                    "Title": texts(new, 1, 3),
                    "Body": pc.binary_join_element_wise(*body, ""),
                    "Tags": joined(common(tags, lengths.sum(), 1.1), lengths, " "),
                }
            ).take(random.permutation(np.r_[np.arange(new), random.integers(new, size=size - new)]))
            table = table.add_column(0, "Id", pa.array(np.arange(start, start + size) + 1))
            pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=not start))
