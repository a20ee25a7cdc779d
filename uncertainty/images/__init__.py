"""Pictures to feature tables. Only `network` and `training` import PyTorch."""
