"""The figures of Table 2 of Sun et al., for any folder in the BundleRec layout."""

from dataclasses import dataclass
from pathlib import Path

from goeswith.ingest.bundlerec import bundlerec_tables


@dataclass(frozen=True, kw_only=True)
class Statistics:
    """As in the paper, users and items count only if they have a bundle."""

    users: int
    items: int
    sessions: int
    bundles: int
    intents: int  # different wordings
    mean_bundle_size: float
    user_item: int  # with repeats
    user_item_density: float
    user_bundle: int
    user_bundle_density: float

    def as_text(self) -> dict[str, str]:
        return {
            "Users": f"{self.users:,}",
            "Items": f"{self.items:,}",
            "Sessions": f"{self.sessions:,}",
            "Bundles": f"{self.bundles:,}",
            "Intents": f"{self.intents:,}",
            "Mean bundle size": f"{self.mean_bundle_size:.2f}",
            "User–item (density)": f"{self.user_item:,} ({self.user_item_density:.2%})",
            "User–bundle (density)": f"{self.user_bundle:,} ({self.user_bundle_density:.2%})",
        }


def table_2(folder: Path) -> Statistics:
    tables = bundlerec_tables(folder)
    members, bought = tables["bundles"], tables["bundle_orders"]
    users, items = bought["customer"].n_unique(), members["item"].n_unique()
    bundles = members["bundle"].n_unique()
    user_item = len(bought.join(members, on="bundle"))
    return Statistics(
        users=users,
        items=items,
        sessions=tables["orders"]["order"].n_unique(),
        bundles=bundles,
        intents=members["intent"].drop_nulls().n_unique(),
        mean_bundle_size=len(members) / max(bundles, 1),
        user_item=user_item,
        user_item_density=user_item / max(users * items, 1),
        user_bundle=len(bought),
        user_bundle_density=len(bought) / max(users * bundles, 1),
    )
