# Speed and quality. See docs/figures.md.

.PHONY: bench bench-length bench-services bench-quality

bench: setup
	for part in start image slides videos; do $(BIN)/python -m benchmarks.speed $$part || exit; done

bench-length: setup
	$(BIN)/python -m benchmarks.speed length

bench-services: setup
	$(BIN)/python -m benchmarks.services

bench-quality: setup
	$(BIN)/python -m benchmarks.quality
