"""``trained-forecaster:FOLDER``: a small network on two frozen encoders. Playing it needs no torch."""
