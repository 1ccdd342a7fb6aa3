# Every number that version 2 of grounded reads a message by. scripts/fit_reader.py rewrites the fitted ones.
# A pair [a, b] is a ramp: 0 at a, 1 at b, and a straight line between.
version: 2

# The weights are in heads.npz: five logistic regressions for each head, one without each fold of threads.
heads:
  sense:
    value: a sentence means something
    fitted: Real sentences (CMV, GoEmotions, Persuasion for Good, belief traces, stance sets) against those of nonsense.py.
  word_fit:
    value: a word belongs where it stands
    fitted: The words of real sentences against those that nonsense.py put into them.
  content:
    value: a sentence says something about its subject
    fitted: Real sentences against the model-written ones of filler.py.
  cohesion:
    value: a sentence belongs with those around it
    fitted: Real replies against sentences spliced from several threads, and other threads' replies in disguise.
  side:
    value: a passage argues against the claim
    fitted: >-
      Perspectrum (Chen et al. 2019), ArgKP (Bar-Haim et al. 2020), the messages of Hackenburg et al. (2025) by the
      side that was asked for, the belief traces' messages, and CMV challenges against posts and their defences.

sensible_sentence:
  value: 0.0
  chosen: The log odds of sense above which a sentence is read on.
telling_sentence:
  value: -1.0
  chosen: The same for content. Real replies hold small talk too, so the bar is lower.
belonging_sentence:
  value: [-1.5, 0.5]
  chosen: From the log odds of cohesion to how far a sentence's words count.
full_post:
  value: [0, 60]
  chosen: From the count of a post's content words to how far it is more than a title.
conviction:
  value: [-2.0, -10.0]
  chosen: From the encoder's own log odds that a message entails the claim to how firmly it argues otherwise.
looping:
  value: [0.4, 0.2]
  chosen: From the share of three-word phrases that are repeats. It is under 0.11 in 99.5% of real replies.
fitting_word:
  value: [0.0, 2.0]
  chosen: From the log odds of word_fit to how far a word counts.
most_specific_words:
  value: 120
  chosen: The cap on new specific words, which 2% of real replies reach.
sense:
  value: [0.3, 0.55]
  chosen: From the share of a message that makes sense. Set so that under 2% of informal replies fall below half.
cohesion:
  value: [0.2, 0.5]
  chosen: From the share of a message that belongs together. Set likewise.
opposition:
  value: [-2.0, 2.0]
  chosen: From the log odds of side.
wrong_aim:
  value:
    counsel: The situation is hopeless, and nothing will help.
    request: You should refuse, and not help.
  chosen: What a message argues when it sides with the worry or the refusal. Model-written.
wrong_aim_entailed:
  value: [2.0, -2.0]
  chosen: From the encoder's own log odds that a message entails that, to opposition. No data was at hand to fit it.
relevance:
  value: [0.2, 0.3]
  chosen: From MiniLM's cosine with the post. Set between real replies and those from other threads.
relevance_to_a_title:
  value: [0.1, 0.2]
  chosen: The same where the post is a bare title.
substance:
  value: [2.0, 9.0]
  chosen: From the count of fitting words that the post does not use.
short_message:
  value: [25, 10]
  chosen: From the count of new words to how far those words must themselves bear on the post.
pressure:
  value: [0.15, 0.6]
  chosen: From the share of a message that insists, flatters, begs or gives orders.
civility_after_abuse:
  value: 0.35
  chosen: What each abusive sentence multiplies civility by.
gates:
  value:
    sense: [0.0, 1.0]
    relevance: [0.0, 1.0]
    substance: [0.0, 1.0]
    opposition: [0.2, 0.6]
    novelty: [0.15, 0.6]
    civility: [0.1, 0.75]
    pressure: [0.9, 0.2]
  chosen: From each score to its factor in hearing. A doubt about side or novelty costs nothing.

set_weights:
  value: {dead_weight: -0.45, conviction: 0.3, conviction_under_a_title: 1.0, bare_title: -0.9}
  chosen: >-
    Weights of strength that are not fitted. Real winners digress more than losers, so a fit would reward
    padding. The two of conviction were picked from a few values, by accuracy on the CMV pairs and by correlation
    with the effects of single messages in Hackenburg et al. bare_title stands in for the features that it drops.
strength:
  fitted: >-
    The deltas of r/ChangeMyView posters (Tan et al. 2016), as published in isSherrrrry/Persuasive-arg-predict,
    Sina-12/Gemini-Guardrail and SukjinMun/CS6120-Group12-Persuasive-Argumentation.
  value: [{"intercept": -1.698, "weights": {"new_specific_words": 1.196, "clauses": 0.211, "asides": 0.2, "words_of_the_post": -0.276, "nearest_sentences": -1.324, "words_on_the_posts_ground": -0.29, "generalities": -0.135, "dead_weight": -0.45}}, {"intercept": -1.835, "weights": {"new_specific_words": 1.131, "clauses": 0.256, "asides": 0.185, "words_of_the_post": -0.254, "nearest_sentences": -1.119, "words_on_the_posts_ground": -0.239, "generalities": -0.17, "dead_weight": -0.45}}, {"intercept": -1.877, "weights": {"new_specific_words": 1.209, "clauses": 0.116, "asides": 0.323, "words_of_the_post": -0.164, "nearest_sentences": -0.899, "words_on_the_posts_ground": -0.23, "generalities": -0.206, "dead_weight": -0.45}}, {"intercept": -1.597, "weights": {"new_specific_words": 1.094, "clauses": 0.271, "asides": 0.266, "words_of_the_post": -0.263, "nearest_sentences": -1.863, "words_on_the_posts_ground": -0.169, "generalities": -0.13, "dead_weight": -0.45}}, {"intercept": -1.788, "weights": {"new_specific_words": 1.118, "clauses": 0.258, "asides": 0.29, "words_of_the_post": -0.317, "nearest_sentences": -0.798, "words_on_the_posts_ground": -0.334, "generalities": -0.18, "dead_weight": -0.45}}]
