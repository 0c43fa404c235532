from itertools import product
from pathlib import Path

import numpy as np
import pytest

WORDS = ["".join(letters) for letters in product("bdklmnrs", "aeiou", "nt")]


def generate_texts(seed: int = 1, word_count: int = 800) -> dict[str, str]:
    """Return four texts by each of three authors, whose word frequencies do not depend on `seed`."""
    weights = np.random.default_rng(0).lognormal(0, 0.5, (3, len(WORDS))) / np.arange(1, len(WORDS) + 1)
    generator = np.random.default_rng(seed)
    return {
        f"{author}_{title}": " ".join(generator.choice(WORDS, word_count, p=row / row.sum()))
        for author, row in zip(["ann", "ben", "zoë"], weights, strict=True)
        for title in ["east", "north", "south", "west"]
    }


@pytest.fixture(scope="session")
def texts() -> dict[str, str]:
    return generate_texts()


@pytest.fixture(scope="session")
def other_texts() -> dict[str, str]:
    return generate_texts(seed=2)


@pytest.fixture(scope="session")
def corpus_directory(texts: dict[str, str], tmp_path_factory: pytest.TempPathFactory) -> Path:
    directory = tmp_path_factory.mktemp("corpus")
    for name, text in texts.items():
        (directory / f"{name}.txt").write_text(text, "utf-8")
    return directory
