# Ekman's six basic emotions, and none. Belief and intent keep the built-in labels.
emotion:
  anger: irritated or outraged by the message
  disgust: repelled by it, or contemptuous of it
  fear: worried or alarmed by it
  joy: pleased, amused or grateful
  sadness: let down or sorrowful
  surprise: struck by something unexpected
  neutral: shows no feeling
