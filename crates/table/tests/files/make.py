"""Writes the files beside it with pandas, openpyxl, odfpy and pyarrow."""

import datetime
from pathlib import Path

import pandas as pd

HERE = Path(__file__).parent
trial = pd.DataFrame(
    {
        "id": ["01", "02", "03", "04"],
        "dose": [0.1, 1.25, 1500, 2],
        "made": [datetime.date(2026, 3, day) for day in (1, 2, 14, 30)],
        "kind": ["None", "salt", "None", "salt"],
        "y": ["10.5", None, "pending", "3"],
    }
)
trial.to_csv(HERE / "trial.csv", index=False)
trial.astype({"dose": "float32"}).to_parquet(HERE / "trial.parquet")
for name in ["trial.xlsx", "trial.ods"]:
    with pd.ExcelWriter(HERE / name) as book:
        pd.DataFrame({"About": ["A trial"]}).to_excel(book, sheet_name="Notes", index=False)
        trial.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
with pd.ExcelWriter(HERE / "two-sheets.xlsx") as book:
    for month in ["March", "April"]:
        trial.to_excel(book, sheet_name=month, index=False)
broken = trial.assign(dose=[0.1, "#DIV/0!", 1500, 2])
broken.to_excel(HERE / "error-cell.xlsx", index=False, startrow=2)
