# Speed and quality. See docs/figures.md.

.PHONY: bench bench-length bench-services bench-networks bench-quality

bench: setup
	for part in start image slides rest videos; do $(BIN)/python -m benchmarks.speed $$part || exit; done

bench-length: setup
	$(BIN)/python -m benchmarks.speed length

bench-services: setup
	$(BIN)/python -m benchmarks.services

bench-networks: corpus
	$(BIN)/python -m benchmarks.networks

bench-quality: setup
	$(BIN)/python -m benchmarks.quality
