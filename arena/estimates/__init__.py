"""From values on cases to estimates with intervals that resample posts."""
