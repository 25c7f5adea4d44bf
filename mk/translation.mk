.PHONY: check-models

check-models: setup
	$(BIN)/python benchmarks/check_models.py
