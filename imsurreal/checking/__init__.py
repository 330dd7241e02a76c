"""Whether an input fits a model: what the model knows, the warning of `realize`, and the report of `check`."""
