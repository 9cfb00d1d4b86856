"""The paper's preference experiment: its plan, its results and their export."""
