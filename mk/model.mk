# Training data, and Triton. See docs/model.md and docs/triton.md.

TRITON_VENV := .venv-triton

.PHONY: corpus slides small-corpus triton test-gpu

corpus: setup
	$(BIN)/python -m ktrans.training.synthesis.gather runs/fonts runs/corpus

slides: corpus chromium
	$(BIN)/python -m ktrans.training.slides.draw runs/corpus

small-corpus: setup
	$(BIN)/python -m ktrans.training.synthesis.gather runs/fonts runs/small-corpus --small

# The server's Python backend needs NumPy 1, and none of what its wheel asks for.
$(TRITON_VENV)/installed: | .venv/installed
	$(BIN)/python -m venv $(TRITON_VENV)
	$(TRITON_VENV)/bin/pip install --quiet --no-deps nvidia-pytriton==0.7.0
	$(TRITON_VENV)/bin/pip install --quiet --no-warn-conflicts numpy==1.26.4 $$(grep -E '^(flatbuffers|onnxruntime|packaging|protobuf)==' constraints.txt)
	touch $@

triton: $(TRITON_VENV)/installed
	$(BIN)/python -m ktrans.inference.cpu_triton $(TRITON_VENV) build/triton

test: $(TRITON_VENV)/installed

test-gpu: setup chromium katex
	$(BIN)/pytest tests/gpu
