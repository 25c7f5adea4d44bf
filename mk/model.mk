# Training data, and Triton. See docs/model.md and docs/triton.md.

TRITON_VENV := .venv-triton
# The server's Python backend embeds an older Python than ours. A version manager's shim may exist and not run.
TRITON_PYTHON ?= $(shell for python in python3.12 python3.11 /usr/bin/python3.12 /usr/bin/python3.11; do \
	$$python -c '$(SUITS_TRITON)' 2> /dev/null && echo $$python && break; done)
SUITS_TRITON := import ctypes, ensurepip, sys, sysconfig; assert sys.version_info[:2] in ((3, 11), (3, 12)); \
	ctypes.CDLL("/".join(sysconfig.get_config_vars("LIBDIR", "INSTSONAME")))

.PHONY: corpus slides small-corpus triton test-gpu

corpus: setup
	$(BIN)/python -m ktrans.training.synthesis.gather runs/fonts runs/corpus

slides: corpus chromium
	$(BIN)/python -m ktrans.training.slides.draw runs/corpus

small-corpus: setup
	$(BIN)/python -m ktrans.training.synthesis.gather runs/fonts runs/small-corpus --small

# The server's Python backend needs NumPy 1, and none of what its wheel asks for.
$(TRITON_VENV)/installed:
	@'$(TRITON_PYTHON)' -c '$(SUITS_TRITON)' 2> /dev/null || \
		{ echo 'The CPU Triton needs Python 3.12 or 3.11, with venv and a shared libpython. Install one, or name it in TRITON_PYTHON.'; exit 1; }
	$(TRITON_PYTHON) -m venv --clear $(TRITON_VENV)
	$(TRITON_VENV)/bin/pip install --quiet --no-deps nvidia-pytriton==0.7.0
	$(TRITON_VENV)/bin/pip install --quiet --no-warn-conflicts numpy==1.26.4 $$(grep -E '^(flatbuffers|onnxruntime|packaging|protobuf)==' constraints.txt)
	touch $@

triton: setup $(TRITON_VENV)/installed
	$(BIN)/python -m ktrans.inference.cpu_triton $(TRITON_VENV) build/triton

test: $(TRITON_VENV)/installed

test-gpu: setup chromium katex
	$(BIN)/pytest tests/gpu
