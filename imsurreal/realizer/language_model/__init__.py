"""A causal language model as judge of the stages' options."""
