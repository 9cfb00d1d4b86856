"""Targets, measured. Run each as: python -m benchmarks.NAME"""

import os

# As in the product, and before NumPy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
