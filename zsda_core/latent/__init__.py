"""Latent domain vectors: a model for an unseen domain, inferred from its unlabelled rows."""
