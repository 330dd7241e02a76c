"""Making the shared task's shallow and deep inputs from UD, and aligning the official ones with it."""
