"""What the pictures show: the latent space, probes, flat layouts, and the course of a CAPLS run."""
