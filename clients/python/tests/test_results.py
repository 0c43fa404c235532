import pickle
import warnings

import pandas as pd
import pytest

import burrows


def test_a_result_is_a_frame_with_figures_and_a_report(texts, tmp_path):
    result = pickle.loads(pickle.dumps(burrows.cluster(texts)))
    assert type(result.head()) is pd.DataFrame
    assert result.result["ari"] == 1
    assert "heat-map" in result.figures
    assert burrows.measures().figures == {}
    assert result.figure("heat-map")._repr_svg_() != result.figure().svg
    assert "sha256" in result.report().html
    assert "ann_east" in result.summary()
    result.figure().save(tmp_path / "tree.png")
    result.save(tmp_path / "tree.nwk")
    assert (tmp_path / "tree.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "tree.nwk").read_text("utf-8").startswith("(")
    with pytest.raises(burrows.UsageError, match="`color_by"):
        result.figure(color_by="genre")


def test_changing_the_table_does_not_change_the_result(texts):
    result = burrows.distances(texts)
    result.iloc[0, 1] = -1
    assert result.result["distances"][0, 1] > 0


def test_indexes_and_models_are_saved_and_loaded(texts, other_texts, tmp_path):
    burrows.tabulate(texts, keep_case=True).save(tmp_path / "corpus.burrows")
    assert burrows.sweep(burrows.load_index(tmp_path / "corpus.burrows"), mfw=30).equals(burrows.sweep(texts, mfw=30))
    model = burrows.train(texts)
    model.save(tmp_path / "corpus.model")
    unknown_texts = list(other_texts.values())
    expected = burrows.attribute(texts, unknown_texts)
    for known in [model, burrows.load_model(tmp_path / "corpus.model"), tmp_path / "corpus.model"]:
        assert burrows.attribute(known, unknown_texts).equals(expected)
    with pytest.raises(burrows.InputError, match=r"corpus\.model"):
        burrows.load_index(tmp_path / "corpus.model")


def test_errors_name_the_keyword(texts):
    with pytest.raises(burrows.UsageError, match="`keep_case` expects") as error:
        burrows.count(texts, keep_case="yes")
    restored_error = pickle.loads(pickle.dumps(error.value))
    assert (restored_error.code, restored_error.option) == ("INVALID_OPTION", "keep_case")
    with pytest.raises(burrows.UsageError, match="`lambda_`"):
        burrows.train(texts, lambda_=-1)
    with pytest.raises(burrows.InputError, match="`segment=5000`"):
        burrows.count(texts, segment=5000)
    with pytest.raises(TypeError, match="`corpus`"):
        burrows.count(5)


def test_notices_are_warnings_of_the_caller(texts):
    with warnings.catch_warnings(record=True) as records:
        warnings.simplefilter("always")
        burrows.distances(texts | {"ann_empty": ""})
    assert {record.filename for record in records} == {__file__}
    assert any(record.category is burrows.RoutineNotice for record in records)
    [message] = [str(record.message) for record in records if record.category is burrows.BurrowsWarning]
    assert "ann_empty" in message
