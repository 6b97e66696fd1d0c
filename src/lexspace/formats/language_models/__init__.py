"""`hf:` models: the activations that a causal, masked or sentence model has for a name."""
