"""``python -m uncertainty.cli`` runs the command in a clone."""

from uncertainty.cli import main

raise SystemExit(main())
