"""Pictures to feature tables. Only `network`, `training` and `backbone` import PyTorch."""
