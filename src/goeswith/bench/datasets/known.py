"""Where each data set is published, at which version, and whom to credit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from io import BytesIO
from zipfile import ZipFile

from goeswith.bench.datasets.pickled import GENERATION_FILES, generation_layout
from goeswith.data import InputError

Files = Mapping[str, bytes]
LARGEST_FILE = 2**27
_GITHUB = "https://raw.githubusercontent.com"
_BUNDLEREC = (
    'Zhu Sun, Jie Yang, Kaidong Feng, Hui Fang, Xinghua Qu and Yew Soon Ong, "Revisiting Bundle '
    'Recommendation" (SIGIR 2022), on the Amazon review data of Julian McAuley and colleagues.'
)
_YOUSHU = "Collected by Liang Chen, Yang Liu, Xiangnan He, Lianli Gao and Zibin Zheng (IJCAI 2019)."
_CITE = "No licence is stated; the authors ask to be cited."


@dataclass(frozen=True, kw_only=True)
class Dataset:
    name: str
    about: str
    credit: str
    licence: str
    address: str  # of the folder, at a fixed version
    published: tuple[str, ...]  # the files under that address
    checksums: Mapping[str, str]  # SHA-256 of the files that are written
    convert: Callable[[Files], Files] = dict


def known_datasets() -> dict[str, Dataset]:
    sums: dict[str, dict[str, str]] = {}
    for line in files(__package__).joinpath("checksums.txt").read_text("utf-8").splitlines():
        digest, path = line.split(maxsplit=1)
        name, _, file = path.partition("/")
        sums.setdefault(name, {})[file] = digest

    def unchanged(name: str, about: str, credit: str, path: str) -> Dataset:
        return Dataset(
            name=name,
            about=about,
            credit=credit,
            licence=_CITE,
            address=f"{_GITHUB}/{path}",
            published=tuple(sums[name]),
            checksums=sums[name],
        )

    datasets = [
        unchanged(
            "bundlerec",
            about="Sessions, bundles and intents in three Amazon domains",
            credit=f"Labelled by crowd workers for {_BUNDLEREC}",
            path="BundleRec/bundle_recommendation/087da2e/dataset",
        ),
        unchanged(
            "bundlerec_food_pretrain",
            about="User-item pairs to pre-train on, for BundleRec's Food domain",
            credit=_BUNDLEREC,
            path="BundleRec/bundle_recommendation/14b3507014ae3c407b889ab78283cf83e7ba4f3a"
            "/dataset/food",
        ),
        Dataset(
            name="bundlerec_generation",
            about="BundleRec's sessions in a fixed split, with every title",
            credit="Labelled by crowd workers, and split by BundleRec's authors for \"Adaptive "
            'In-Context Learning with Large Language Models for Bundle Generation" (SIGIR 2024).',
            licence="MIT.",
            address=f"{_GITHUB}/BundleRec/bundle_generation/"
            "604d9c6d774dd057bee1ece3b68e8c406ac97e9d/data",
            published=GENERATION_FILES,
            checksums={},
            convert=generation_layout,
        ),
        unchanged(
            "youshu",
            about="Book lists and their readers, in the standard split",
            credit=f"{_YOUSHU} Split as published with CrossCBR by Yunshan Ma, Yingzhi He, "
            "An Zhang, Xiang Wang and Tat-Seng Chua (KDD 2022).",
            path="mysbupt/CrossCBR/49717496a4be9cda72209645631634d58dd39d23/datasets/Youshu",
        ),
        unchanged(
            "youshu_cold",
            about="Youshu, split so that every test bundle is new",
            credit=f"{_YOUSHU} Split for CoHeat by Hyunsik Jeon, Jong-eun Lee, Jeongin Yun and "
            "U Kang (WWW 2024).",
            path="snudatalab/CoHeat/f1879d502302228c5ad4f3b09a9024e8f549f7ce/data/cold/Youshu",
        ),
        Dataset(
            name="online_retail",
            about="A year of invoice lines from a UK gift-ware seller",
            credit="Daqing Chen, Sai Liang Sain and Kun Guo (2012), Journal of Database Marketing "
            "and Customer Strategy Management 19(3); UCI Machine Learning Repository.",
            licence="CC BY 4.0.",
            address="https://archive.ics.uci.edu/static/public/352",
            published=("online+retail.zip",),
            checksums=sums["online_retail"],
            convert=_workbook,
        ),
    ]
    return {dataset.name: dataset for dataset in datasets}


def find_dataset(name: str) -> Dataset:
    datasets = known_datasets()
    if (key := name.lower().replace("-", "_")) not in datasets:
        raise InputError(f"There is no data set {name!r}: choose one of {', '.join(datasets)}.")
    return datasets[key]


def _workbook(published: Files) -> Files:
    archive = ZipFile(BytesIO(published["online+retail.zip"]))
    with archive, archive.open("Online Retail.xlsx") as workbook:
        return {workbook.name: workbook.read(LARGEST_FILE)}
