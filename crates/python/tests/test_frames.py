import datetime
import io
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fewlabel

TARGET = "compressive_strength"


@pytest.fixture
def mixes():
    frame = fewlabel.example("concrete").iloc[:400].copy()
    frame.loc[::25, TARGET] = fewlabel.example("concrete", full=True)[TARGET]
    frame["kiln"] = [["north", "South", "east"][i % 3] for i in range(400)]
    frame["wet"] = frame["id"] % 2 == 0
    frame["made"] = pd.Timestamp("2026-01-01") + pd.to_timedelta(frame["id"] % 9, unit="D")
    return frame.set_axis([f"mix {i}" for i in range(400)])


def command(line, frame):
    arguments = [sys.executable, "-m", "fewlabel", *line.split(), "-", "-t", TARGET]
    return subprocess.run(
        arguments, input=frame.to_csv(index=False), capture_output=True, text=True, check=False
    )


def as_polars(frame):
    return pl.DataFrame({name: frame[name].to_list() for name in frame})


@pytest.mark.parametrize("convert", [pd.DataFrame.copy, as_polars])
@pytest.mark.parametrize(
    ("line", "options", "column"),
    [
        ("suggest -n 7", {"n": 7}, "row"),
        ("suggest --model ridge --seed 3", {"model": "ridge", "seed": 3}, "row"),
        ("suggest --ignore age --strategy igs", {"ignore": "age", "strategy": "igs"}, "row"),
        ("suggest --skip-rows 2-200", {"skip_rows": "2-200"}, "id"),
        ("predict --level 0.5", {"level": 0.5}, f"{TARGET}_low"),
        ("status", {}, "rmse"),
        ("simulate --runs 1 --batch 7", {"runs": 1, "batch": 7}, "labels"),
        ("simulate --runs 2 --budget 8", {"runs": 2, "budget": 8}, "rmse"),
    ],
)
def test_the_answers_are_the_commands(mixes, convert, line, options, column):
    output = io.StringIO(command(line, mixes).stdout)
    expected = pd.read_csv(output)
    frame = convert(mixes)
    found = getattr(fewlabel, line.split()[0])(frame, TARGET, **options)
    assert type(found) is type(frame)
    assert list(found.columns) == list(expected.columns)
    assert found[column].to_list() == expected[column].to_list()


def test_rows_keep_their_index_and_types(mixes):
    shuffled = mixes.sample(frac=1, random_state=0)
    picked = fewlabel.suggest(shuffled, TARGET)
    pd.testing.assert_frame_equal(picked.drop(columns=["rank", "row"]), mixes.loc[picked.index])
    assert list(picked.index) == list(fewlabel.suggest(mixes, TARGET).index)
    assert fewlabel.predict(mixes, TARGET, on=shuffled[:9]).index.equals(shuffled.index[:9])


def test_any_spelling_of_the_cells_gives_the_same_rows(mixes):
    expected = list(fewlabel.suggest(mixes, TARGET)["id"])
    with_none = mixes.astype(object).where(mixes.notna(), None)
    with_dates = mixes.assign(made=[datetime.date(2026, 1, day.day) for day in mixes["made"]])
    narrow = mixes.astype({"cement": "float32", "water": "Float32", "kiln": "category"})
    with_empty_row = mixes.reindex(["empty", *mixes.index])
    for frame in (mixes.convert_dtypes(), with_none, with_dates, narrow, with_empty_row):
        assert list(fewlabel.suggest(frame, TARGET)["id"]) == expected


def test_labels_may_be_apart_and_ids_in_the_index(mixes):
    table = mixes.set_index("id")
    options = {"id": "id", "labels": table[[TARGET]].dropna()}
    apart = fewlabel.suggest(table.drop(columns=TARGET), TARGET, **options)
    assert list(apart.index) == list(fewlabel.suggest(mixes, TARGET)["id"])


def test_column_labels_survive():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 2))).assign(rank=[1, 2, 3] * 10)
    picked = fewlabel.suggest(frame, "y", new_target=True, ignore=[0])
    assert list(picked.columns) == ["rank", "row", 0, 1, "rank_input"]


def test_bad_input_has_the_commands_message(mixes):
    frame = mixes.astype({TARGET: object})
    for bad in ("about 12", np.inf):
        frame.loc["mix 3", TARGET] = bad
        with pytest.raises(ValueError, match="row 5") as caught:
            fewlabel.suggest(frame, TARGET)
        message = str(caught.value).removeprefix("the table")
        assert message.endswith(' with skip_rows="5"')
        with_flags = re.sub(r"(\w+)=", r"--\1", message.replace('skip_rows="5"', "--skip-rows 5"))
        assert with_flags in command("suggest", frame).stderr
    for options in ({"n": 0}, {"seed": -1}, {"strategy": "best"}, {"strategy": ["gs", "rd"]}):
        with pytest.raises(ValueError, match=r"invalid value|only simulate"):
            fewlabel.suggest(mixes, TARGET, **options)
    for frame in (mixes[:0], pd.DataFrame(), mixes[["age", "age", TARGET]]):
        with pytest.raises(ValueError, match="the table"):
            fewlabel.suggest(frame, TARGET)
    with pytest.raises(TypeError, match="no option 'ignored'"):
        fewlabel.suggest(mixes, TARGET, ignored="age")


def test_a_page_is_written_and_quiet_is_quiet(mixes, tmp_path, capsys):
    fewlabel.status(mixes, TARGET, html=tmp_path / "page.html", quiet=True)
    assert "<svg" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert capsys.readouterr().err == ""
    fewlabel.status(mixes, TARGET)
    assert "kiln" in capsys.readouterr().err


def test_keywords_override_a_settings_file(mixes, tmp_path):
    settings = tmp_path / "mixes.toml"
    settings.write_text(f'format = 1\ntarget = "{TARGET}"\nignore = "age"\ncount = 2\nseed = 4\n')
    expected = fewlabel.suggest(mixes, TARGET, n=2, ignore="age", seed=1)
    pd.testing.assert_frame_equal(fewlabel.suggest(mixes, settings=settings, seed=1), expected)


def test_a_lone_surrogate_is_named(mixes):
    frame = mixes.astype({"kiln": object})
    frame.iloc[2, frame.columns.get_loc("kiln")] = "caf\udce9"
    with pytest.raises(ValueError, match=r"row 4, column 'kiln'.*lone surrogate"):
        fewlabel.suggest(frame, TARGET)
    with pytest.raises(ValueError, match=r"ignore.*lone surrogate"):
        fewlabel.suggest(mixes, TARGET, ignore="\udce9")


def test_bounds_as_a_dict_and_the_full_status(mixes):
    predicted = fewlabel.predict(mixes, TARGET, bounds={TARGET: (None, 85)}, fitted=True)
    assert predicted[f"{TARGET}_high"].max() == pytest.approx(85)
    assert set(predicted["trust"]) <= {"inside", "edge", "outside"}
    test = mixes.assign(**{TARGET: fewlabel.example("concrete", full=True)[TARGET][:400].values})
    target = fewlabel.status(mixes, TARGET, on=test, full=True)["targets"][0]
    errors = fewlabel.predict(mixes, TARGET, on=test)[f"{TARGET}_predicted"] - test[TARGET]
    assert target["validation"]["rmse"] == pytest.approx((errors**2).mean() ** 0.5)


@pytest.mark.parametrize("convert", [pd.DataFrame.copy, as_polars])
def test_rows_are_invented_and_judged_without_a_first_frame(convert):
    ranges = pd.DataFrame({"name": ["a", "b"], "min": [0, None], "max": [1, None]})
    options = {"ranges": ranges.assign(levels=[None, "u;v"]), "aim": {"y": 0.5}}
    tried = fewlabel.suggest(n=8, **options)[["a", "b"]]
    tried = convert(tried.assign(y=tried["a"] + 9 * (tried["b"] == "v")))
    new = fewlabel.suggest(tried, n=1, **options)
    assert type(new) is type(tried)
    assert (new["b"][0], new["a"][0]) == ("u", pytest.approx(0.5, abs=0.1))
    assert list(fewlabel.best(tried, n=1, **options)["measured"]) == [1, 0]


def test_an_array_of_embeddings_serves_a_target_of_classes():
    rng = np.random.default_rng(0)
    kinds = rng.integers(3, size=200)
    vectors = rng.normal(size=(3, 30))[kinds] + 0.3 * rng.normal(size=(200, 30))
    truth = np.array(["cat", "dog", "hen"])[kinds]
    frame = pd.DataFrame({"id": range(200), "kind": [*truth[:15], *[None] * 185]})
    predicted = fewlabel.predict(frame, "kind", embeddings=vectors, quiet=True)
    assert list(predicted["kind_predicted"]) == list(truth)
    with pytest.raises(ValueError, match="199 vectors"):
        fewlabel.predict(frame, "kind", embeddings=vectors[1:], quiet=True)
