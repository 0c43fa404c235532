"""Estimators for scikit-learn. `burrows.pairwise_distances` computes the input of `metric="precomputed"`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d, validate_data

from ._arguments import convert_arguments, convert_matrix, convert_text, is_file_path, is_frame
from ._calls import call_engine
from ._errors import InputError
from ._generated import ClassifierParameters, VectorizerParameters
from ._returns import request_model

__all__ = ["Classifier", "Vectorizer"]


def convert_samples(samples: Any, prefix: str, **labels: Iterable[str]) -> tuple[Any, list[str]]:
    """Return texts or a matrix as a corpus, and the names of the samples. By default each is a work of its own."""
    if isinstance(samples, str | bytes):
        raise TypeError("X must be a list of texts or a matrix, but is one string.")
    features = {"features": [str(heading) for heading in samples.columns]} if is_frame(samples) else {}
    if not sparse.issparse(samples):
        samples = np.asarray(samples) if hasattr(samples, "__array__") else list(samples)
    if isinstance(samples, list) and samples and np.asarray(samples[:1]).dtype.kind in "biuf":
        samples = np.asarray(samples)
    sample_count = len(samples) if isinstance(samples, list) else samples.shape[0]
    names = [f"{prefix} {index}" for index in range(sample_count)]
    columns = {"name": names, "work": names, **labels}
    texts = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    if not isinstance(samples, list):
        if samples.dtype.kind in "biuf":
            return {"matrix": convert_matrix(samples), "texts": texts, **features}, names
        samples = column_or_1d(samples, dtype=object)
    if all(map(is_file_path, samples)):
        samples = [Path(sample) for sample in samples]
    return [text | convert_text(text["name"], sample) for text, sample in zip(texts, samples, strict=True)], names


def check_feature_count(estimator: BaseEstimator, corpus: Any, samples: Any, *, reset: bool) -> None:
    """Record or check the columns of a matrix. The engine would take those that it lacks for zeros."""
    if isinstance(corpus, dict):
        validate_data(estimator, samples, reset=reset, skip_check_array=True)


def set_input_tags(tags: Any) -> Any:
    tags.input_tags.string = tags.input_tags.sparse = tags.input_tags.one_d_array = True
    return tags


class Vectorizer(VectorizerParameters, TransformerMixin, BaseEstimator):
    """Converts texts to the relative frequencies of the features that are most frequent in the training texts.

    A sample is a string, a list of tokens, or a file's bytes or `Path`. `__init__` lists the parameters.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        options = convert_arguments(self.get_params() | {"sparse_output": None})
        response = call_engine("fit-vocabulary", {"corpus": convert_samples(X, "sample")[0], **options})
        self.features_: list[str] = response.decode_field("features")
        self._vocabulary = response.decode_field("vocabulary")
        return self

    def transform(self, X: Any) -> Any:
        """Return a row per text. A frequency is relative to all of the text's tokens or n-grams."""
        check_is_fitted(self)
        corpus, names = convert_samples(X, "sample")
        if isinstance(corpus, list):
            # The engine rejects a corpus in which no text has a word.
            corpus.append(convert_text("padding", "a"))
        fields = {"corpus": corpus, "vocabulary": self._vocabulary, "threads": self.threads}
        response = call_engine("apply-vocabulary", fields)
        data, indices, indptr = (response.decode_field(key) for key in ("data", "indices", "indptr"))
        # The engine omits the texts that have no words. They get an empty row, which is added last.
        rows = sparse.csr_array((data, indices, np.append(indptr, indptr[-1])), (len(indptr), len(self.features_)))
        matrix = rows[pd.Index(response.fields["names"]).get_indexer(pd.Index(names))]
        return matrix if self.sparse_output else matrix.toarray()

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(self.features_, object)

    def __sklearn_tags__(self) -> Any:
        return set_input_tags(super().__sklearn_tags__())


class Classifier(ClassifierParameters, ClassifierMixin, BaseEstimator):
    """The classifiers of `burrows.attribute`, for texts or for a matrix of counts or frequencies.

    `__init__` lists the parameters. After `fit`, `model_` is the `burrows.Model`.
    """

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` has the work of each sample. The samples of one work are held out together during calibration."""
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
        check_consistent_length(X, y, groups)
        self.classes_, class_indices = np.unique(y, return_inverse=True)
        # With its index, a label is never empty and never differs from another only in its case.
        digit_count = len(str(len(self.classes_)))
        labels = {"author": [f"{index:0{digit_count}}: {self.classes_[index]}" for index in class_indices]}
        if groups is not None:
            labels["work"] = [f"group {group}" for group in groups]
        corpus, _ = convert_samples(X, "training sample", **labels)
        check_feature_count(self, corpus, X, reset=True)
        self.model_ = request_model("train", {"known": corpus, **convert_arguments(self.get_params())})
        return self

    def __sklearn_is_fitted__(self) -> bool:
        """The default test would take the parameter `lambda_` for a fitted attribute."""
        return hasattr(self, "model_")

    def _get_candidate_values(self, X: Any, key: str) -> np.ndarray:
        """Return a row per sample and a column per class. The `key` "rank" gives the positions in the ranking."""
        check_is_fitted(self)
        corpus, names = convert_samples(X, "sample")
        check_feature_count(self, corpus, X, reset=False)
        fields = convert_arguments({"known": self.model_, "threads": self.threads}, known="corpus")
        texts = call_engine("attribute", {**fields, "unknown": corpus}).fields["result"]["texts"]
        candidates_by_name = {text["name"]: text["candidates"] for text in texts}
        values = np.full((len(names), len(self.classes_)), np.nan)
        for row, name in enumerate(names):
            if name not in candidates_by_name:
                raise InputError(f"X[{row}] has no words, so it has no prediction.", "INVALID_INPUT")
            for rank, candidate in enumerate(candidates_by_name[name]):
                values[row, int(candidate["author"].partition(":")[0])] = candidate.get(key, rank)
        return values

    def predict(self, X: Any) -> np.ndarray:
        ranks = self._get_candidate_values(X, "rank")
        return np.asarray(self.classes_[np.nanargmin(ranks, axis=1)])

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return calibrated probabilities. A row is NaN where `attribute` gives none, and a warning says why."""
        return self._get_candidate_values(X, "probability")

    def decision_function(self, X: Any) -> np.ndarray:
        """Return the scores or, for two classes, the second class's score minus the first's."""
        scores = self._get_candidate_values(X, "score")
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def __sklearn_tags__(self) -> Any:
        return set_input_tags(super().__sklearn_tags__())
