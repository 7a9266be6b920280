"""Model-written word lists in English, German and French, and the layouts of known platforms."""
