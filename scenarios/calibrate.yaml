description: Fit how the verdicts of the model in grounded:SPEC count, on what moved real people.
task: calibrate
limit: 200
