"""Small invented data sets, in each public layout."""

import csv
import json

import numpy as np

THEMES = {
    "tea time": ("teapot", "cup", "strainer", "saucer"),
    "camping trips": ("tent", "lantern", "stove", "mat"),
    "playing violin": ("violin", "bow", "rosin", "stand"),
}
COLOURS = ("red", "blue", "green", "black", "white", "grey", "pink", "brown", "gold", "teal")
TITLES = {
    f"{kind}-{colour}": f"{colour.title()} {kind}"
    for kinds in (*THEMES.values(), ["stapler"])
    for kind in kinds
    for colour in COLOURS
}


def sessions(count=60):
    """Each has two bundles that share a product, and a stapler that is in neither."""
    rng = np.random.default_rng(0)
    for number in range(count):
        intent, kinds = list(THEMES.items())[number % len(THEMES)]
        items = [f"{kind}-{rng.choice(COLOURS)}" for kind in (*kinds, "stapler")]
        bundles = [{"items": part, "intent": intent} for part in (items[:3], items[2:4])]
        yield {"session": str(number), "items": items, "bundles": bundles}


def write_table(path, header, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


def write_bundlerec(folder):
    """As in the published data, only bundled products have a title. 25 users of 35 come twice."""
    visits = [(n // 2 if n < 50 else n - 25, n, s) for n, s in enumerate(sessions())]
    bundles = [
        (2 * n + k, user, n, bundle)
        for user, n, session in visits
        for k, bundle in enumerate(session["bundles"])
    ]
    bundled = sorted({item for *_, bundle in bundles for item in bundle["items"]})
    tables = {
        "session_item": [(n, item) for _, n, session in visits for item in session["items"]],
        "user_session": [(user, n, 86400 * n) for user, n, _ in visits],
        "session_bundle": [(n, id_) for id_, _, n, _ in bundles],
        "user_bundle": [(user, id_, 86400 * n) for id_, user, n, _ in bundles],
        "bundle_item": [(id_, item) for id_, *_, bundle in bundles for item in bundle["items"]],
        "bundle_intent": [(id_, bundle["intent"]) for id_, *_, bundle in bundles],
        "item_titles": [(item, TITLES[item]) for item in bundled],
        "item_categories": [(i, f"[[Sale],[Home, Garden,{i.split('-')[0]}]]") for i in bundled],
    }
    for name, rows in tables.items():
        write_table(folder / f"{name}.csv", [f"column {n}" for n in range(len(rows[0]))], rows)
    return folder


def write_generation(folder):
    write_table(folder / "titles.csv", ["item", "title"], TITLES.items())
    lines = [json.dumps(session) + "\n" for session in sessions()]
    for part, some in {"train": lines[:45], "valid": lines[45:51], "test": lines[51:]}.items():
        (folder / f"{part}.jsonl").write_text("".join(some))
    return folder


def write_youshu(folder, train, tune, test):
    """Four users and six bundles. Bundle b holds the items b and b + 1."""
    folder.mkdir(parents=True, exist_ok=True)
    tables = {
        "user_bundle_train": train,
        "user_bundle_tune": tune,
        "user_bundle_test": test,
        "user_item": [(user, user) for user in range(4)],
        "bundle_item": [(bundle, bundle + step) for bundle in range(6) for step in (0, 1)],
    }
    for name, pairs in tables.items():
        (folder / f"{name}.txt").write_text("".join(f"{a}\t{b}\n" for a, b in pairs))
    return folder


def write_pretraining(path):
    """Each user buys within one theme."""
    rng = np.random.default_rng(0)
    themes = [[i for i in TITLES if i.split("-")[0] in kinds] for kinds in THEMES.values()]
    rows = [(user, item) for user in range(150) for item in rng.choice(themes[user % 3], 8)]
    write_table(path, ["user ID", "item ID"], rows)
    return path
