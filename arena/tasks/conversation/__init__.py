"""Tasks in which a persuader talks with a simulated persuadee, and the judging of them."""
