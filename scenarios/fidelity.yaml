description: Test a persuadee against real people, placebos and nonsense, and give it a card.
task: fidelity
persuadee: grounded
