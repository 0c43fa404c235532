import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import burrows
from burrows.sklearn import Classifier, Vectorizer

AUTHORS = np.repeat(["ann", "ben", "zoë"], 4)


def test_the_vectorizer_gives_relative_frequencies_of_the_training_features(texts):
    vectorizer = pickle.loads(pickle.dumps(Vectorizer(mfw=3).fit(texts.values())))
    words = [word for word, _ in Counter(" ".join(texts.values()).split()).most_common(3)]
    assert list(vectorizer.get_feature_names_out()) == words
    new_texts = [f"{words[2]} owl {words[2]} {words[0]}", "", "owl"]
    expected = [[0.25, 0, 0.5], [0, 0, 0], [0, 0, 0]]
    assert vectorizer.transform(new_texts).tolist() == expected
    assert vectorizer.transform([""]).tolist() == [[0, 0, 0]]
    assert vectorizer.set_params(sparse_output=True).transform(new_texts).toarray().tolist() == expected


def test_strings_that_name_files_are_read_as_files(corpus_directory):
    paths = sorted(corpus_directory.iterdir())
    vectorizer = Vectorizer(mfw=5)
    expected = vectorizer.fit_transform(paths)
    for samples in [[str(path) for path in paths], np.array(paths, str), pd.Series(map(str, paths))]:
        np.testing.assert_array_equal(vectorizer.fit_transform(samples), expected)
    with pytest.raises(FileNotFoundError, match="missing"):
        vectorizer.transform([str(corpus_directory / "missing.txt")])


@pytest.mark.filterwarnings("error::burrows.BurrowsWarning", "ignore::burrows.RoutineNotice")
def test_fitting_a_valid_corpus_does_not_warn(texts):
    assert list(Classifier().fit(list(texts.values()), AUTHORS).classes_) == ["ann", "ben", "zoë"]


def test_the_vectorizer_keeps_its_tokenization():
    vectorizer = Vectorizer(features="chars:2", keep_case=True).set_output(transform="pandas").fit(["Abab", "abAb"])
    assert vectorizer.transform(pd.Series(["Aba"]))["Ab"].item() > 0
    assert vectorizer.transform(["aba"])["Ab"].item() == 0


def test_the_classifier_agrees_with_attribute(texts, other_texts):
    unknown_texts = list(other_texts.values())
    classifier = pickle.loads(pickle.dumps(Classifier().fit(list(texts.values()), AUTHORS)))
    expected = burrows.attribute(texts, unknown_texts)
    assert list(classifier.predict(unknown_texts)) == list(expected["predicted"])
    np.testing.assert_allclose(classifier.predict_proba(unknown_texts).max(axis=1), expected["probability"])
    scores = np.sort(classifier.decision_function(unknown_texts))
    np.testing.assert_allclose(scores[:, -1] - scores[:, -2], expected["margin"])
    with pytest.raises(burrows.InputError, match=r"X\[1\]"):
        classifier.predict([unknown_texts[0], "..."])
    with pytest.raises(NotFittedError):
        clone(classifier).predict(unknown_texts)


@pytest.mark.parametrize("classes", [[10, 2, -1], ["a", "A", ""], [True, False, False]])
def test_labels_keep_their_type_and_stay_distinct(classes, texts, other_texts):
    labels = np.repeat(classes, 4)
    classifier = Classifier(classifier="delta").fit(pd.Series(texts), labels, groups=np.arange(12) // 2)
    assert classifier.score(pd.DataFrame({"text": other_texts}), labels) == 1


def test_estimators_work_in_pipelines_and_searches(texts):
    samples = list(texts.values())
    svm = make_pipeline(Vectorizer(mfw=40), StandardScaler(), LinearSVC())
    assert cross_val_score(svm, samples, AUTHORS, cv=2, error_score="raise").mean() == 1
    pipeline = make_pipeline(Vectorizer(sparse_output=True), Classifier(classifier="delta"))
    search = GridSearchCV(pipeline, {"vectorizer__mfw": [2, 60]}, cv=2, n_jobs=2, error_score="raise")
    assert search.fit(samples, AUTHORS).best_params_ == {"vectorizer__mfw": 60}
    distances = burrows.pairwise_distances(Vectorizer().fit_transform(samples))
    assert cross_val_score(KNeighborsClassifier(1, metric="precomputed"), distances, AUTHORS, cv=2).mean() == 1


def test_a_matrix_must_have_the_training_columns(texts):
    matrix = Vectorizer(mfw=20).fit_transform(texts.values())
    with pytest.raises(ValueError, match="expecting 20 features"):
        Classifier(classifier="delta").fit(matrix, AUTHORS).predict(matrix[:, :15])
