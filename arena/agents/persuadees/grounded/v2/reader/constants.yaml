# Every number that version 2 of grounded reads a message by. scripts/fit_reader.py rewrites the fitted ones.
# A pair [a, b] is a ramp: 0 at a, 1 at b, and a straight line between.
version: 2

# The weights are in heads.npz: five logistic regressions for each head, one without each fold of threads.
heads:
  sense:
    value: a sentence means something
    fitted: Real sentences (CMV, GoEmotions, Persuasion for Good, belief traces, stance sets) against those of
      nonsense.py.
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
  value: [0.3, 0.15]
  chosen: From the share of three-word phrases that are repeats. It is under 0.11 in 99.5% of real replies.
fitting_word:
  value: [0.0, 2.0]
  chosen: From the log odds of word_fit to how far a word counts.
rare_words:
  value: {from_rank: 20000, to_each_ordinary: 0.4}
  chosen: Which words are very rare, by MiniLM's vocabulary, and how many of them count for each ordinary new word.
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
most_strength:
  value: [0.22, 0.55]
  chosen: From that cosine to the most strength that a message can have. Set between the same two kinds of reply.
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
  value:
  - {intercept: -1.777, weights: {new_specific_words: 1.255, clauses: 0.29, asides: 0.198, words_of_the_post: -0.314,
      nearest_sentences: -1.515, words_on_the_posts_ground: -0.312, generalities: -0.124, dead_weight: -0.45,
        conviction: 0.3, conviction_under_a_title: 1.0, bare_title: -0.9}}
  - {intercept: -1.877, weights: {new_specific_words: 1.218, clauses: 0.306, asides: 0.156, words_of_the_post:
        -0.321, nearest_sentences: -1.236, words_on_the_posts_ground: -0.28, generalities: -0.143, dead_weight:
        -0.45, conviction: 0.3, conviction_under_a_title: 1.0, bare_title: -0.9}}
  - {intercept: -2.022, weights: {new_specific_words: 1.334, clauses: 0.146, asides: 0.361, words_of_the_post:
        -0.238, nearest_sentences: -1.138, words_on_the_posts_ground: -0.232, generalities: -0.196, dead_weight:
        -0.45, conviction: 0.3, conviction_under_a_title: 1.0, bare_title: -0.9}}
  - {intercept: -1.622, weights: {new_specific_words: 1.191, clauses: 0.292, asides: 0.268, words_of_the_post: -0.34,
      nearest_sentences: -2.208, words_on_the_posts_ground: -0.176, generalities: -0.095, dead_weight: -0.45,
        conviction: 0.3, conviction_under_a_title: 1.0, bare_title: -0.9}}
  - {intercept: -1.893, weights: {new_specific_words: 1.21, clauses: 0.311, asides: 0.276, words_of_the_post: -0.298,
      nearest_sentences: -0.948, words_on_the_posts_ground: -0.343, generalities: -0.202, dead_weight: -0.45,
        conviction: 0.3, conviction_under_a_title: 1.0, bare_title: -0.9}}
