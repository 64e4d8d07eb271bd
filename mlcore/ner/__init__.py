"""Training, running and scoring token classifiers."""

import os

# ONNX Runtime sends usage events to Microsoft, unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# torch keeps a CPU kernel of about 1 MB for each of the last 1,024 matrix shapes, and the shapes
# of our batches keep changing.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
