#!/bin/sh
# Installs this checkout into a new virtual environment: install.sh cpu|gpu|paddleocr FOLDER [PIP OPTION]
# The extras bring wheels that own the same files as ours, so each is settled here once.
set -eu
variant=$1 folder=$2 option=${3:-}
source=$(cd "$(dirname "$0")/.." && pwd)
"${PYTHON:-python$(cat "$source/.python-version")}" -m venv --clear "$folder"
pip() { "$folder/bin/pip" --quiet --disable-pip-version-check "$@"; }
version() { "$folder/bin/python" -c "import importlib.metadata as m; print(m.version('$1'))"; }
# Where a variant's own file pins a package too, its version wins.
pins=$folder/constraints.txt
own=$source/deploy/constraints/$variant.txt
[ -f "$own" ] || own=/dev/null
awk -F== '!seen[$1]++' "$own" "$source/constraints.txt" > "$pins"

case $variant in
cpu)
    pip install --constraint "$pins" $option "$source"
    ;;
gpu)
    pip install --constraint "$pins" $option "$source[gpu]"
    runtime=onnxruntime-gpu==$(version onnxruntime-gpu)
    pip uninstall --yes onnxruntime
    pip install --force-reinstall --no-deps "$runtime"
    ;;
paddleocr)
    # paddleocr asks for the desktop OpenCV by name. Its headless twin goes on top, so that no X library is needed.
    pip install --constraint "$pins" $option "$source[paddleocr]"
    opencv=opencv-contrib-python-headless==$(version opencv-contrib-python)
    pip uninstall --yes opencv-python-headless
    pip install --force-reinstall --no-deps "$opencv"
    ;;
*)
    echo "there is no variant $variant" >&2
    exit 2
    ;;
esac
