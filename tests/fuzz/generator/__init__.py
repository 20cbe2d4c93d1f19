"""Seeded random kernels. They need not be valid on every input: the harness rejects inputs on which they are not."""
