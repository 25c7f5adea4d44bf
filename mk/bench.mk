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

bench-quality: corpus chromium
	$(BIN)/python -m ktrans.training.slides.draw runs/corpus --train 0
	$(BIN)/python -m benchmarks.pages runs/corpus
	$(BIN)/python -m benchmarks.quality
