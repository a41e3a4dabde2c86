"""From frames and photos to the samples of one person."""
