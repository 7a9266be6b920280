"""A labelling study in the browser: the workers' task and the owner's pages."""

from goeswith.service.labelling.app import labelling_app, owner_key

__all__ = ["labelling_app", "owner_key"]
