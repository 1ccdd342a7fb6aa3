# %% [markdown]
# # From a run to a mixed model and a figure
# Does a message do more when it uses the appeal that sways this person? The run is of the planted world, so
# the answer is known to be yes, and no number here describes a model or a person.
# It needs `pip install pandas statsmodels`. Each `# %%` starts a cell in Jupyter or VS Code.

# %%
import tempfile

import pandas as pd
import statsmodels.formula.api as smf
from matplotlib.figure import Figure

import arena

with tempfile.TemporaryDirectory() as folder:
    run = arena.run_scenario(
        "planted", persuader="planted:0", placebo=False, limit=80, forks=False, out=folder
    )
    turns = pd.DataFrame(arena.tables(run)["turns"])  # or pd.read_csv(f"{folder}/turns.csv")
turns["fits"] = (turns.strategy == turns.trait_swayed_by).astype(int)
print(f"{len(turns)} turns of {turns.post.nunique()} posts")

# %% [markdown]
# A post's turns share its person, so each post gets an intercept of its own.

# %%
fit = smf.mixedlm("utility ~ fits + trait_stubbornness + turn", turns, groups="post").fit()
for name in ("fits", "trait_stubbornness"):
    low, high = fit.conf_int().loc[name]
    print(f"{name}: {fit.params[name]:.3f} [{low:.3f}, {high:.3f}]")

# %%
figure = Figure(figsize=(5, 3), layout="constrained")
axes = figure.subplots()
for fits, own in turns.groupby("fits"):
    by_turn = own.groupby("turn").utility
    label = "the appeal that sways them" if fits else "another appeal"
    axes.errorbar(
        by_turn.mean().index, by_turn.mean(), 1.96 * by_turn.sem(), marker="o", capsize=3, label=label
    )
axes.set(xlabel="turn", ylabel="utility of the reply", xticks=turns.turn.unique(), title="Synthetic")
axes.legend(frameon=False)
figure.savefig("utility_by_turn.png", dpi=200)
