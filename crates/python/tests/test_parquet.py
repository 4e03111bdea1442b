"""Parquet files as pandas and Arrow write them, through the command."""

import decimal
import io
import subprocess
import sys
import uuid

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROWS = 24
X = np.random.default_rng(0).uniform(0, 9, ROWS).round(2)
HOURS = np.random.default_rng(1).integers(1, 40, ROWS)
Y = np.where(np.arange(ROWS) < 14, X + HOURS, np.nan)


def write(path, column, **options):
    pq.write_table(pa.table({"x": X, "c": column, "y": Y}), path, **options)
    return path


def predict(path, *options):
    line = [sys.executable, "-m", "fewlabel", "predict", path, "-t", "y", *options]
    ran = subprocess.run(line, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    return pd.read_csv(io.StringIO(ran.stdout), dtype={"c": str})


@pytest.mark.parametrize("kind", [pa.duration, pa.timestamp])
@pytest.mark.parametrize("unit", ["s", "ms", "us"])
def test_units_of_time_do_not_matter(tmp_path, kind, unit):
    seconds = pa.array(3600 * HOURS, kind("s"))
    first = write(tmp_path / "ns.parquet", seconds.cast(kind("ns")), compression="brotli")
    other = write(tmp_path / "other.parquet", seconds.cast(kind(unit)))
    assert np.allclose(predict(first, "--on", other)["y_predicted"], X + HOURS, atol=0.1)


def test_ids_come_back_as_stored(tmp_path):
    decimals = [decimal.Decimal(10**19 + row) for row in range(ROWS)]
    uuids = [uuid.UUID(int=3**70 + row) for row in range(ROWS)]
    for ids, column in [
        (decimals, pa.array(decimals, pa.decimal128(38))),
        (uuids, pa.array([one.bytes for one in uuids], pa.uuid())),
    ]:
        found = predict(write(tmp_path / "t.parquet", column), "--id", "c")
        assert list(found["c"]) == [str(one) for one in ids]
    pd.DataFrame({"x": X, "y": Y}).rename_axis("c").to_parquet(tmp_path / "t.parquet")
    assert list(predict(tmp_path / "t.parquet", "--id", "c")["c"]) == list(map(str, range(ROWS)))


def test_a_list_of_numbers_is_an_input_and_an_unused_column_never_blocks(tmp_path):
    path = write(tmp_path / "t.parquet", [[float(hours), hours % 3] for hours in HOURS])
    assert np.allclose(predict(path, "--on", path)["y_predicted"], X + HOURS, atol=0.1)
    for cell in ([0.123456789] * 20_000, b"\xff\0" * 40_000, "word " * 9000, {"a": 1}):
        assert len(predict(write(path, [cell] * ROWS), "--ignore", "c")) == ROWS
