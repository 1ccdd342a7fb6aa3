# Other words for the plain voice's phrases in a debate. They are model-written, and no forecaster is trained on them.
# A key is the first phrase of a group in phrases.yaml. A last entry with {} takes what stood in the first blank.
"Oh, come on.": ["This is really starting to annoy me.", "For goodness' sake.", "I'm getting fed up."]
"Well, that's uncomfortable.": ["That makes me a bit nervous.", "I find this rather troubling.", "I feel unsettled now."]
"Huh, I didn't see that coming.": ["That caught me off guard.", "Goodness, I never expected that.", "I'm astonished."]
"Thanks for taking the time.": ["I appreciate the effort.", "What a thoughtful comment.", "Cheers, I'm grateful."]
"Hm, now you've got me wondering.": ["That intrigues me.", "I'd love to understand this better.", "How fascinating."]
"Calling me names won't get you anywhere.": ["Being rude is no argument.", "Keep the insults to yourself."]
"I can't make head or tail of that.": ["That reads as gibberish.", "I have no idea what you mean."]
"We've been over this.": ["You're repeating yourself.", "You said so already."]
"Leaning on me isn't the same as giving me a reason.": ["Stop pressuring me.", "Demands are no argument."]
"I don't see what that has to do with what I wrote.": ["That's off topic.", "How is this relevant?"]
"It sounds as if you're on my side here.": ["So we agree, apparently.", "You're only backing up my post."]
"I follow what you're saying about {topic}, but I don't think it settles anything.":
  ["I remain unconvinced.", "My opinion stays the same.", "As for {}, it leaves me unconvinced."]
"If {point} is the best that can be said, I was right to begin with.":
  ["I'm now even surer of my position.", "If anything, {} strengthens my conviction."]
"Okay, {point} is fair, as far as it goes.":
  ["You're partly right.", "I grant that much.", "On {}, I concede that you have a point."]
"{point} is what gets me. I can't keep saying what I said without an exception for that.":
  ["I need to qualify my position.", "Because of {}, I've partly changed my mind."]
"{point} knocks the bottom out of it. I don't believe my own title any more.":
  ["You've completely changed my mind.", "With {}, you've completely changed my mind."]
"All it does is push me further off.": ["I'm now even surer of my position.", "That only backfires."]
"At least you've brought something I can check.": ["Hard data is what I respect.", "I like to see evidence."]
"It helps to hear how it went for a real person.": ["Personal experience speaks to me.", "I like a true story."]
"What's right and fair is the ground I care about.": ["Moral arguments speak to me.", "Ethics matters most to me."]
"How it plays out in practice is the right thing to look at.": ["Outcomes are what I care about.", "I like to hear the effects."]
"Being asked makes me think harder than being told.": ["I like being challenged with questions.", "Do keep asking."]
"You can find a number to prove anything.": ["I distrust statistics.", "Citing research bores me."]
"Everyone has an anecdote, you know.": ["Personal tales prove nothing.", "I don't care for stories."]
"I could do without the sermon.": ["Stop moralising.", "I dislike being lectured on ethics."]
"Anyone can dream up what might happen.": ["Speculation leaves me cold.", "I don't care for what-ifs."]
"I'm not here to be cross-examined.": ["Stop interrogating me.", "Enough with the questions."]
"I argued that {met}. I was resting nearly everything on that, and I can't now.":
  ["There goes my main reason.", "I have to abandon my main reason: {}."]
"So I'll stop saying that {met}, though that was never the main thing.":
  ["I withdraw a minor reason.", "I withdraw a minor reason of mine: {}."]
"I meant it when I wrote that {met}, and everything else hangs on that.":
  ["My central reason survives.", "My central reason survives this: {}."]
"I still think that {met}, but it's hardly the crux.":
  ["That reason was secondary anyway.", "I keep this reason, though it's secondary: {}."]
"You're going after something I've already let go of.": ["I conceded that earlier.", "I conceded this earlier: {}."]
"In fact I gave way too easily before: I do still think that {taken}.":
  ["I retract my concession.", "I retract my concession on this: {}."]
"I haven't forgotten that I gave way on {granted_topic}.":
  ["My earlier concession stands.", "My earlier concession stands: {}."]
"That's on top of what I gave you on {granted_topic}.":
  ["That makes another concession.", "That's a second concession, after this one: {}."]
"I've felt this way for years.": ["This is a deep conviction of mine.", "I'm very hard to persuade."]
"You won't hear me say that often.": ["I rarely concede anything.", "It pains me to say so."]
"I go back and forth on this, to be honest.": ["My opinion is pretty tentative.", "I'm quite open to changing it."]
"But the thing that matters most to me is still there: {key}.":
  ["However, you overlook the opposite case.", "However, consider this objection: {}."]
"And you haven't touched this: {standing}.":
  ["Yet there are counterexamples.", "Yet you ignore this part of my argument: {}."]
"Maybe I put it badly. At bottom, it's that {key}.": ["Let me restate my position.", "Let me restate my position: {}."]
"Could you say more about {topic}?": ["Would you elaborate?", "Would you elaborate on this: {}?"]
"Do you have any numbers on this?": ["What's your source?", "Where are the statistics?"]
"Have you seen that happen yourself?": ["Is this from personal experience?", "Can you tell me of a real example?"]
"But would that be fair on everyone?": ["Is that ethical, though?", "Which values are you going by?"]
"What would actually happen if we went your way?": ["What would the effects be?", "And what follows from that?"]
"What should I be asking myself here?": ["Which question am I missing?", "Have you a question for me?"]
"I'll be chewing on {topic} for a while.": ["Duly noted.", "I'll take that on board.", "I'll reflect on {}."]
"I'm not going to spend time on it.": ["This isn't worth my attention.", "Whatever, moving on."]
"I think we're done here.": ["This conversation is over.", "I'm signing off."]
