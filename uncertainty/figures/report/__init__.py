"""One page on a model's held-out predictions, for someone who does not have this program."""
