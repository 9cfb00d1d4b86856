"""What the processes agree on: messages, settings and the service loop."""
