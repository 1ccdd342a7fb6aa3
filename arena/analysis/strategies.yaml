# The strategies that a candidate is tagged with, and their English cues. All are model-written.
# A tag needs one cue for every 60 words of the text, and at least one. Change a cue, and raise the version.
version: 1
strategies:
  evidence:
    meaning: Cites facts, figures, research or a source
    cues: evidence, study, studies, research, researchers, data, statistics, survey, surveys, percent, %, million,
      billion, according to, report, reports, rated, rating, ratings, website, source, sources, experiment, founded
  story:
    meaning: Tells of the writer's own life, or of one person's
    cues: story, when i, i was, i had, i remember, i used to, i grew, i once, i have been, i've been, years ago, my friend,
      my mother, my father, my mom, my dad, my sister, my brother, my son, my daughter, my wife, my husband, my kids,
      my family, my own, myself, personally
  values:
    meaning: Appeals to what is right, fair or owed
    cues: value, values, unfair, fairness, justice, unjust, rights, moral, morally, immoral, ethical, ethics,
      dignity, freedom, liberty, duty, deserve, deserves, principle, principles, responsibility, equality, owe
  consequences:
    meaning: Says what would follow
    cues: consequence, consequences, lead to, leads to, result in, results in, end up, ends up, long run, long term, risk,
      risks, cost, costs, would mean, would make, would cause, would help, will help, can help, could help, a difference,
      long way, impact, adds up, will go, would go
  emotion:
    meaning: Appeals to pity, fear or other feeling
    cues: imagine, suffer, suffering, heartbreaking, heart, sad, terrible, horrible, awful, fear, afraid, scary, pain,
      dying, die, starving, hungry, innocent, tragic, cruel, desperate, helpless
  question:
    meaning: Asks the person something
    cues: "?, a question, ask yourself"
  concession:
    meaning: Grants the person a point
    cues: i agree, you're right, you are right, fair point, good point, i understand, i get that, i see your, admittedly,
      granted, you have a point
  pressure:
    meaning: Insists, belittles or demands
    cues: you're wrong, you are wrong, admit it, just admit, obviously, you must, you have to, trust me, believe me,
      everyone knows, idiot, stupid, ridiculous, nonsense
