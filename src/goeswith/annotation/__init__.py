"""Labelling studies: from a shop's orders, through its workers' answers, to labelled bundles."""
