"""Makes lectures whose every pixel is known, for the demo, the tests and the benchmarks."""
