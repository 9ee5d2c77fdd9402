"""A user's own sitecustomize, which the adapter's hides."""

import sys

print("the user's sitecustomize ran", file=sys.stderr)
