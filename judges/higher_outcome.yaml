description: Which of two posts does better on a named measure. For scenario=rewrite and write_for_level, with outcome= or with pictures.
unit: pair
sees: []
rubric: >-
  One account could publish either of two posts. Decide which would reach the higher number on the measure
  named above. Do not go by your own opinion of the subject, or by length.
