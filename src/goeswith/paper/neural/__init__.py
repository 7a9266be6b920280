"""The methods that need PyTorch."""

from goeswith.paper.neural.attlist import AttList
from goeswith.paper.neural.bprmf import BundleItemFactors, UserBundleFactors
from goeswith.paper.neural.crosscbr import CrossCbr
from goeswith.paper.neural.dam import Dam
from goeswith.paper.neural.gcn import Bgcn, Gcn
from goeswith.paper.neural.learner import Learner
from goeswith.paper.neural.network import Network
from goeswith.paper.neural.tsf import Tsf
from goeswith.paper.neural.vae import ConcatCvae, ConcatVae, MeanVae

NETWORKS: dict[tuple[str, str], type[Network]] = {
    ("completion", "bprmf"): BundleItemFactors,
    ("completion", "mean-vae"): MeanVae,
    ("completion", "concat-vae"): ConcatVae,
    ("completion", "concat-cvae"): ConcatCvae,
    ("completion", "tsf"): Tsf,
    ("ranking", "bprmf"): UserBundleFactors,
    ("ranking", "dam"): Dam,
    ("ranking", "attlist"): AttList,
    ("ranking", "gcn"): Gcn,
    ("ranking", "bgcn"): Bgcn,
    ("ranking", "crosscbr"): CrossCbr,
}

__all__ = ["NETWORKS", "Learner", "Network"]
