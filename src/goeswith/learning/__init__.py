"""What every task learns with: one learner, one fold builder and one settings object."""

from goeswith.learning.boosting import Group, boost
from goeswith.learning.settings import SETTINGS, Settings
from goeswith.learning.trees import Trees

__all__ = ["SETTINGS", "Group", "Settings", "Trees", "boost"]
