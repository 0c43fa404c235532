"""attribute.py KNOWN UNKNOWN [MODEL]: prints the ridge classifier's author for each unknown text, as JSON.

The file MODEL is written by the first run, which is the warm-up, and read by later runs.
"""

import json
import pickle
import sys
from pathlib import Path

from shared.corpus import encode_authors, encode_works, list_texts
from shared.ridge import attribute_texts, train_classifier

known_directory, unknown_directory = sys.argv[1:3]
model_path = Path(sys.argv[3]) if len(sys.argv) > 3 else None
paths = list_texts(known_directory)
author_names, author_ids = encode_authors(paths)

if model_path and model_path.exists():
    classifier = pickle.loads(model_path.read_bytes())
else:
    # Like `burrows attribute`, this also computes the held-out accuracy.
    classifier, _ = train_classifier(paths, author_ids, encode_works(paths))
    if model_path:
        model_path.write_bytes(pickle.dumps(classifier))
print(json.dumps(author_names[attribute_texts(classifier, list_texts(unknown_directory))].tolist()))
