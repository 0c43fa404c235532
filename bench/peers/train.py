"""train.py KNOWN MODEL: fits the ridge classifier, saves it as MODEL, and prints its held-out accuracy."""

import json
import pickle
import sys
from pathlib import Path

from shared.corpus import encode_authors, encode_works, list_texts
from shared.ridge import train_classifier

known_directory, model_path = sys.argv[1:]
paths = list_texts(known_directory)
classifier, accuracy = train_classifier(paths, encode_authors(paths)[1], encode_works(paths))
Path(model_path).write_bytes(pickle.dumps(classifier))
print(json.dumps(accuracy))
