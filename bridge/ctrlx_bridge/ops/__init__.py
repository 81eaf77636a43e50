"""Every module in this folder registers its operations when the bridge starts."""
