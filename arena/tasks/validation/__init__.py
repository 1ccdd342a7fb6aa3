"""Tasks that test the arena's own instruments: persuadees, judges and observers."""
