"""Jobs, and the scheduler, workers and caches that run each of them once."""
