"""The explanation task."""

from goeswith.explanation.deals import explain_deal
from goeswith.explanation.explainer import IntentExplainer
from goeswith.explanation.protocol import Explainer, Explanation

__all__ = ["Explainer", "Explanation", "IntentExplainer", "explain_deal"]
