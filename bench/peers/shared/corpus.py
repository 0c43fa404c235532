"""File listing, and labels from file names of the form author_work.txt or author_work_NUMBER.txt."""

import re
from pathlib import Path

import numpy as np


def list_texts(path):
    """Returns the sorted .txt files in the directory `path`, or `path` itself if it is a file."""
    return sorted(Path(path).glob("*.txt")) or [Path(path)]


def get_author(path):
    return path.name.split("_")[0]


def encode_authors(paths):
    """Returns the sorted author names, and each text's index into them."""
    return np.unique([get_author(path) for path in paths], return_inverse=True)


def encode_works(paths):
    """Returns a work id for each text. Numbered excerpts of one work have the same id."""
    return np.unique([re.sub(r"(_.*)_\d+$", r"\1", path.stem) for path in paths], return_inverse=True)[1]
