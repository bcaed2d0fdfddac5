"""Benchmarks of the live path, with real servers. Each stops by itself."""
