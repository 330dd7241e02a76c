"""Reading sentences with a causal language model, for the judge and for the count of garbled sentences."""
