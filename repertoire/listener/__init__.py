"""Models of what a listener expects next (Conklin 2003). They need NumPy alone."""
