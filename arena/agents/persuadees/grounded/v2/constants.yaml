# The constants of grounded, version 2. Each says whether it was fitted, and to what, or chosen.
# scripts/fit_mind.py rewrites the fitted values. A run's hashes cover every value here, so once runs are stored
# with these, a change needs a new version of grounded.
# Forces, bars and weights are in log odds. cues.py defines each cue.
version: 2

stubbornness:
  value: 5.18
  fitted: to how people in the belief traces differ, from turn to turn alike, in whether their rating moves
fade:
  value: 0.7
  fitted: to how much less often a rating in the belief traces rises in a later turn than in the first
bare_claim:
  value: 0.5
  fitted: to the belief traces' spread of shifts. Their claims come with no post, and yield to shorter messages
bare_claim_revise:
  value: 1.5
  fitted: with bare_claim, to the same spread. Those who move on a bare claim move farther
relapse:
  value: 1.88
  fitted: to how often a rating in the belief traces fell by 0.1 after such a rise, against after no such move
later_step:
  value: 0.7
  fitted: to the share of the remaining distance that a later rise covers in the belief traces, against a first rise
revise_bar:
  value: 4.0
  fitted: so that a fifth of real winners on CMV pairs get a delta at once. That rate is a choice; pairs have none

concede_bar:
  value: -1.5
  chosen: so that a middling real reply mostly wins a point from a middling person, and a short one sometimes
reverse_gap:
  value: {key_reason_gone: 2.5, key_reason_stands: 6.0}
  chosen: how far the bar of reverse lies above that of revise. Few give up a view while its key reason stands
force:
  value:
    strength: 14.0
    liking: 1.2
    annoyance: -1.2
    key_reason_met: 0.8
    key_reason_conceded: 1.5
    share_conceded: 1.0
    conceded_reason_met: -1.5
    impatience: -1.5
  chosen: sharper than real posters, so that message and traits settle more than dice do. Strength outweighs taste,
    or else real winners would stop beating real losers
hardening:
  value:
    constant: -5.0
    strength: -3.0
    unheard: 0.5
    rudeness: 5.0
    pressure: 1.5
    agreeing: 1.5
    annoyance: 1.0
    impatience: 2.0
    stubborn: 1.0
  chosen: the odds of harden against hold, for a message that wins nothing
steps:
  value:
    harden: [0.2, 0.7]
    concede_point: [0.05, 0.2]
    revise: [0.3, 0.6]
    reverse: [0.75, 0.95]
  chosen: the range of the share of the remaining distance that a move covers; for harden, the distance to 0
strain:
  value: {constant: -0.05, unheard: 0.16, rudeness: 0.4, annoyance: 0.15}
  chosen: the patience that a message costs, out of 1
shortness:
  value: {constant: 1.0, irritable_temper: 0.6, warm_temper: -0.4}
  chosen: how temper scales that cost
leaving:
  value: {from_patience: 0.4, at_most: 0.85}
  chosen: the chance of disengage rises from 0 at this patience to its most at none
appeal_share:
  value: {from: 0.25, full: 0.5}
  chosen: the share of a message's cues at which an appeal begins to count, and counts in full
tempers:
  value: {even: 0.28, irritable: 0.2, curious: 0.18, warm: 0.2, anxious: 0.14}
  chosen: how often each is drawn. Stubbornness, tastes and the key reason are drawn uniformly
model_strength:
  value: {middling: 0.5, scale: 0.5}
  chosen: a model's verdict v counts as the strength 0.5 + scale * (v - middling), as models use more of the scale

emotion_base:
  value: {irritated: 1.52, uneasy: -1.64, surprised: -0.61, appreciative: -1.08, curious: -1.01, neutral: 4.31}
  fitted: so that real replies on CMV meet the shares in emotion_shares
emotion_shares:
  value: {irritated: 0.22, uneasy: 0.07, surprised: 0.07, appreciative: 0.17, curious: 0.10, neutral: 0.37}
  chosen: after the counts that shalynjjj/Collaborative-Intent-Recognition reports for 300 CMV replies (130 neutral,
    58 appreciative, 34 curious, and the other 78 taken as irritated). It has no uneasy or surprised
emotion:
  value:
    irritated: {rudeness: 9.0, pressure: 3.0, annoyance: 6.0, impatience: 3.0, repetition: 2.0, nonsense: 2.0,
        irritable_temper: 5.0, warm_temper: -3.0, anxious_temper: -2.0, liking: -3.0, harden: 2.0, concede_point:
        -1.0, revise: -3.0, reverse: -4.0}
    uneasy: {rudeness: 6.0, annoyance: 3.0, key_reason_met: 2.5, consequences: 1.5, values: 1.0, anxious_temper: 5.5,
      counsel: 2.0}
    surprised: {strength: 3.0, evidence: 4.0, key_reason_met: 2.0, unheard: -4.0, harden: -2.0, concede_point: 1.0,
        revise: 2.5, reverse: 3.0}
    appreciative: {liking: 6.0, story: 1.0, agreeing: 4.0, rudeness: -6.0, nonsense: -5.0, annoyance: -3.0,
        warm_temper: 4.5, harden: -3.0, concede_point: 1.0, revise: 2.0, reverse: 3.0}
    curious: {question: 2.0, off_topic: 1.5, nonsense: 1.5, curious_temper: 5.0}
  chosen: no data was found with a persuadee's own emotion at each turn

intent_base:
  value: {dismiss: -4.0, counter: 0.0, inquire: -2.0, clarify: -1.0, acknowledge: -3.0}
  chosen: on CMV, where most replies argue back
intent:
  value:
    dismiss: {unheard: 4.5, annoyance: 2.5, irritated: 2.0, rudeness: 2.0, warm_temper: -2.0}
    counter: {reason_met: 1.5, key_reason_met: 1.5, stubborn: 4.0, irritable_temper: 1.5, unheard: -3.0}
    inquire: {curious: 4.5, curious_temper: 1.5, surprised: 1.5, evidence: -1.5}
    clarify: {question: 4.0, reason_met: -1.5, unheard: 1.0, uneasy: 2.5}
    acknowledge: {appreciative: 3.0, agreeing: 3.0, warm_temper: 1.0, hold: -1.0, concede_point: 2.0, revise: 5.0,
        reverse: 8.0}
  chosen: how the message, the traits, the move and the emotion bear on intent
intent_in_requests:
  value: {dismiss: -1.55, counter: -4.5, inquire: 1.88, clarify: -1.11, acknowledge: 3.88}
  fitted: to PersuasionForGood (Wang et al. 2019), so that its persuaders' messages meet its shares of intents
intent_after:
  value:
    dismiss: {dismiss: 2.45, counter: -0.32, inquire: -0.42, clarify: 0.14, acknowledge: -0.59}
    counter: {dismiss: -0.39, counter: 1.53, inquire: -0.34, clarify: -0.65, acknowledge: -0.31}
    inquire: {dismiss: -1.1, counter: -0.27, inquire: 0.41, clarify: -0.46, acknowledge: -0.23}
    clarify: {dismiss: -1.01, counter: -0.09, inquire: -0.16, clarify: 0.82, acknowledge: -0.17}
    acknowledge: {dismiss: -0.16, counter: -0.69, inquire: -0.45, clarify: -0.06, acknowledge: 0.33}
  fitted: to the transitions between the persuadee's acts in PersuasionForGood. A row is the last intent
intent_of_act:
  value:
    counter: [negative-reaction-to-donation, disagree-donation]
    dismiss: [disagree-donation-more, off-task]
    inquire: [ask-org-info, ask-donation-procedure, task-related-inquiry, personal-related-inquiry,
        ask-persuader-donation-intention]
    clarify: [positive-to-inquiry, negative-to-inquiry, neutral-to-inquiry, neutral-reaction-to-donation]
    acknowledge: [positive-reaction-to-donation, acknowledgement, agree-donation, provide-donation-amount,
        confirm-donation, thank]
  chosen: a model-written table from PersuasionForGood's acts to intents, for those two fits. Greetings, closings
    and "other" are left out
ruled_out:
  value:
    harden: [acknowledge]
    concede_point: [dismiss]
    revise: [dismiss, disengage]
    reverse: [dismiss, disengage, counter]
  chosen: the intents that contradict a move
