"""The naming task."""

from goeswith.naming.checks import faults
from goeswith.naming.deals import deal_names
from goeswith.naming.language_model import LanguageModelNamer
from goeswith.naming.protocol import IntentWriter, Namer
from goeswith.naming.templates import TemplateNamer

__all__ = ["IntentWriter", "LanguageModelNamer", "Namer", "TemplateNamer", "deal_names", "faults"]
