"""Training on exported data: a small forecaster, and LoRA adapters through a thin layer over TRL."""
