"""A whole campaign on the concrete table, with the table's own results standing in for a lab."""

import fewlabel

TARGET = "compressive_strength"

results = fewlabel.example("concrete", full=True)[TARGET]
mixes = fewlabel.example("concrete")

for _ in range(4):
    batch = fewlabel.suggest(mixes, TARGET, n=10, quiet=True)
    mixes.loc[batch.index, TARGET] = results[batch.index]
    state = fewlabel.status(mixes, TARGET, quiet=True).iloc[0]
    print(f"{state['measured']} labels: expected error {state['rmse']:.1f} MPa. {state['advice']}")

predicted = fewlabel.predict(mixes, TARGET, quiet=True)[f"{TARGET}_predicted"]
errors = (predicted - results)[mixes[TARGET].isna()]
print(f"True error on the open rows: {(errors**2).mean() ** 0.5:.1f} MPa")
