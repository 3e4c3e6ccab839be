"""What the pages share."""

# Before all else, since it copies the secrets to the environment, where the core looks for them.
from pages.parts.runtime import environment  # noqa: F401
