"""Individual Stable Space: kernels, the two learners, face spaces and the measures."""
