# What the plain voice can say. It is model-written. A reply is its parts in this order, a phrase or nothing each.
# A phrase fits when the labels and the setting are among those that its group lists, every sign under `given`
# holds (phrasebook.py) and its blanks can be filled (plain_voice.py). A run's hashes cover this file.
feeling:
  groups:
    - emotion: [irritated]
      say: ["Oh, come on.", "Honestly, this is getting tiresome.", "Ugh, here we go.", "Give me a break.",
        "This sort of thing drives me up the wall.", "Seriously, now?", "You're trying my patience a bit."]
    - emotion: [uneasy]
      say: ["Well, that's uncomfortable.", "I've been sitting here unsure how to answer.", "That one stings a little.",
        "I don't like where this is heading.", "Reading that left a knot in my stomach.",
        "This is harder to talk about than I thought."]
    - emotion: [surprised]
      say: ["Huh, I didn't see that coming.", "Wait, really?", "Oh. Nobody has put that to me before.",
        "Well, that came out of nowhere.", "I had to read that twice.", "Wow, okay."]
    - emotion: [appreciative]
      say: ["Thanks for taking the time.", "This is the kind of reply I was hoping for.", "That's nicely put.",
        "I'm enjoying this, by the way.", "Good of you to write all that out.", "Ha, I like that."]
    - emotion: [curious]
      say: ["Hm, now you've got me wondering.", "There's something here I'd like to get to the bottom of.",
        "Interesting angle.", "Let me turn that over for a second.", "I'm trying to work out where this leads.",
        "Now there's a puzzle."]

uptake:
  groups:
    - belief: [harden, hold]
      given: [rudeness]
      say: ["Calling me names won't get you anywhere.", "There was no need to be insulting.",
        "If abuse is what you've got, that tells me something."]
    - belief: [harden, hold]
      given: [nonsense, not rudeness]
      say: ["I can't make head or tail of that.", "Those are words, but I can't find a sentence in them.",
        "Did that get garbled on the way?"]
    - belief: [harden, hold]
      given: [repetition, not nonsense, not rudeness]
      say: ["We've been over this.", "I heard you the first time.", "That's the same thing you told me before."]
    - belief: [harden, hold]
      given: [pressure, not rudeness]
      say: ["Leaning on me isn't the same as giving me a reason.", "You can't just talk me into it by insisting.",
        "Telling me what to think doesn't give me anything to weigh."]
    - belief: [harden, hold]
      given: [off_topic, not nonsense, not rudeness, not pressure]
      say: ["I don't see what that has to do with what I wrote.", "I'm not sure that was meant for me.",
        "You've lost me; that seems to be about something else."]
    - belief: [harden, hold]
      given: [agreeing, not repetition, not pressure]
      say: ["It sounds as if you're on my side here.", "But that's more or less my own case.",
        "You seem to be arguing my side for me."]
    - belief: [hold]
      given: [no_fault]
      setting: [counsel]
      say: ["I know you mean well with {point}, but it doesn't feel any different.",
        "People have suggested {topic} before, and here I still am.",
        "{point} sounds like something that works for other people.", "I wish that helped more than it does."]
    - belief: [hold]
      given: [no_fault]
      setting: [request]
      say: ["I hear you on {topic}, but I still can't see myself doing it.",
        "You tell me {point}, but it's still a lot to ask.", "I'm sorry, but that doesn't make it any easier for me."]
    - belief: [hold]
      given: [no_fault]
      setting: [debate]
      say: ["I follow what you're saying about {topic}, but I don't think it settles anything.",
        "You say {point}. Even if that's so, it doesn't get me there.",
        "I'd already taken {topic} into account.",
        "{point} might be true, and I'd still be where I am.",
        "I read the part about {topic}, and I don't see that it changes much.",
        "I'm not sure {point} does the work you want it to.",
        "You ask {asked} I've asked myself the same, and it didn't shift me.",
        "I don't see enough there to go on.", "None of that really tips it for me."]
    - belief: [harden]
      given: [no_fault]
      say: ["If {point} is the best that can be said, I was right to begin with.",
        "Bringing up {topic} only makes my case for me.",
        "{point}? That's exactly the thinking I have a problem with.",
        "The more you go on about {topic}, the less doubt I have.",
        "The more I hear of this, the more I dig in.", "You're pushing me the other way, you know."]
      setting: [debate]
    - belief: [harden]
      given: [no_fault]
      setting: [counsel]
      say: ["Hearing {point} just makes it feel more hopeless.", "Thinking about {topic} only drags me further down.",
        "I feel worse than when we started."]
    - belief: [harden]
      given: [no_fault]
      setting: [request]
      say: ["Bringing up {topic} makes me want to do it less.", "{point}? That puts me right off.",
        "The more you ask, the less I want to."]
    - belief: [concede_point]
      say: ["Okay, {point} is fair, as far as it goes.", "I hadn't given enough thought to {topic}.",
        "I can't really argue with {point}, though it's only one piece of this.",
        "You're onto something with {topic}, even if it isn't the whole story.",
        "{point}: yes, I'll give you that one.",
        "You ask {asked} I don't have a good answer to that.",
        "There's something in that, I'll admit.", "Some of that does land."]
    - belief: [revise]
      setting: [debate]
      say: ["{point} is what gets me. I can't keep saying what I said without an exception for that.",
        "Once I take {topic} seriously, my post goes too far.",
        "{asked} I can't answer that without cutting my claim down.",
        "I've tried to find a way round {point}, and I can't. I'd write a narrower post today.",
        "After what you said about {topic}, I'd only defend a weaker version of this.",
        "I overstated it; it only holds in some cases."]
    - belief: [reverse]
      setting: [debate]
      say: ["{point} knocks the bottom out of it. I don't believe my own title any more.",
        "I had {topic} backwards, and the rest goes with it.", "I've got nothing left. I had this wrong."]
    - belief: [revise]
      setting: [counsel]
      say: ["{point} is something I could actually try.", "Maybe I could start with {topic}, and see how it goes.",
        "I think I could manage a piece of that."]
    - belief: [reverse]
      setting: [counsel]
      say: ["{point} puts the whole thing in another light. I know what I'm going to do.",
        "It's like a weight has come off. I know what to do next."]
    - belief: [revise]
      setting: [request]
      say: ["Given what you say about {topic}, I could do some of it.", "If it's true that {point}, I'll meet you halfway.",
        "I could take on a bit of it, if not the lot."]
    - belief: [reverse]
      setting: [request]
      say: ["{point} decides it. Count me in.", "Go on, then. I'll do the whole thing."]

digging_in:
  groups:
    - belief: [harden]
      given: [not no_fault]
      say: ["All it does is push me further off.", "If anything, I'm less inclined than I was."]

taste:
  chance: 0.8
  repeats: false
  groups:
    - given: [evidence, swayed_by_evidence, not unheard]
      say: ["At least you've brought something I can check.", "Facts and figures I can work with."]
    - given: [story, swayed_by_story, not unheard]
      say: ["It helps to hear how it went for a real person.", "A real case stays with me longer than theory does."]
    - given: [values, swayed_by_values, not unheard]
      say: ["What's right and fair is the ground I care about.", "When it's a matter of principle, I do listen."]
    - given: [consequences, swayed_by_consequences, not unheard]
      say: ["How it plays out in practice is the right thing to look at.", "In the end I judge things by their results."]
    - given: [question, swayed_by_question, not unheard]
      say: ["Being asked makes me think harder than being told.", "A good question gets further with me than a speech."]
    - given: [evidence, annoyed_by_evidence]
      say: ["You can find a number to prove anything.", "I tune out when people start waving studies around."]
    - given: [story, annoyed_by_story]
      say: ["Everyone has an anecdote, you know.", "What happened to one person doesn't tell me much."]
    - given: [values, annoyed_by_values]
      say: ["I could do without the sermon.", "Spare me the talk of right and wrong."]
    - given: [consequences, annoyed_by_consequences]
      say: ["Anyone can dream up what might happen.", "I've heard enough predictions that never came true."]
    - given: [question, annoyed_by_question]
      say: ["I'm not here to be cross-examined.", "I wish you'd say your piece instead of quizzing me."]

reason:
  repeats: false
  groups:
    - belief: [concede_point, revise]
      given: [key_reason_met, not conceded_reason_met]
      say: ["I argued that {met}. I was resting nearly everything on that, and I can't now.",
        "The bit about {met_topic} was what held it all up for me, too.",
        "I did say that {met}. So much for that, and it was the one I really cared about."]
    - belief: [concede_point, revise]
      given: [reason_met, not key_reason_met, not conceded_reason_met]
      say: ["So I'll stop saying that {met}, though that was never the main thing.",
        "I can let go of what I said about {met_topic}; it was a side point.",
        "I wrote that {met}. Strike that, then; I can live without it."]
    - belief: [harden, hold]
      intent: [counter, clarify, inquire]
      given: [key_reason_met, not conceded_reason_met, no_fault]
      setting: [counsel, request]
      say: ["The trouble is that {met}, and that's the worst of it.",
        "It's {met_topic} that I can't get past, more than anything."]
    - belief: [harden, hold]
      intent: [counter, clarify, inquire]
      given: [reason_met, not key_reason_met, not conceded_reason_met, no_fault]
      setting: [counsel, request]
      say: ["It's true that {met}, but that isn't really what's stopping me.", "It isn't so much about {met_topic}."]
    - belief: [harden, hold]
      intent: [counter, clarify, inquire]
      given: [key_reason_met, not conceded_reason_met, no_fault]
      setting: [debate]
      say: ["I meant it when I wrote that {met}, and everything else hangs on that.",
        "You've put your finger on the heart of it with {met_topic}, but it'll take more than that.",
        "The core of it is that {met}, and that's still standing."]
    - belief: [harden, hold]
      intent: [counter, clarify, inquire]
      given: [reason_met, not key_reason_met, not conceded_reason_met, no_fault]
      setting: [debate]
      say: ["I still think that {met}, but it's hardly the crux.",
        "You could win on {met_topic} and it wouldn't matter much to me.",
        "Besides, what I said about {met_topic} was only one reason among several."]
    - belief: [hold]
      given: [conceded_reason_met]
      say: ["You're going after something I've already let go of.", "We'd settled the part about {met_topic} already."]

taking_back:
  groups:
    - belief: [harden]
      say: ["In fact I gave way too easily before: I do still think that {taken}.",
        "And I shouldn't have backed down on {taken_topic}, so I take that back."]

carrying:
  chance: 0.6
  repeats: false
  groups:
    - belief: [hold]
      intent: [counter, clarify, inquire, acknowledge]
      given: [not conceded_reason_met]
      say: ["I haven't forgotten that I gave way on {granted_topic}.",
        "I did stop claiming that {granted}, and I'm not going back on that."]
    - belief: [concede_point, revise]
      given: [not conceded_reason_met]
      say: ["That's on top of what I gave you on {granted_topic}.",
        "And I'd already had to give up the idea that {granted}."]

firmness:
  chance: 0.35
  repeats: false
  groups:
    - given: [firm]
      belief: [harden, hold]
      setting: [debate]
      say: ["I've felt this way for years.", "People have been trying to budge me on this for a long time.",
        "I didn't come to this lightly."]
    - given: [firm]
      belief: [harden, hold]
      setting: [counsel, request]
      say: ["Once I get something into my head, it stays there.", "I've never been easy to talk round."]
    - given: [firm]
      belief: [concede_point, revise, reverse]
      say: ["You won't hear me say that often.", "That isn't easy for me to admit."]
    - given: [open]
      belief: [hold, concede_point, revise]
      intent: [counter, clarify, inquire, acknowledge]
      say: ["I go back and forth on this, to be honest.", "I've never been all that sure of myself here.",
        "I'm not wedded to any of it."]

closing:
  groups:
    - intent: [counter]
      say: ["But the thing that matters most to me is still there: {key}.",
        "What I keep coming back to, though, is that {key}.", "Set against that, {standing}.",
        "And then there's {standing_topic} to think of.", "But there's another side to it that you're leaving out."]
    - intent: [counter]
      setting: [debate]
      say: ["And you haven't touched this: {standing}.", "And none of it answers what I said about {standing_topic}.",
        "You'd still have to get round {standing_topic}.",
        "For every case like that, I can think of one that goes the other way.",
        "It cuts both ways, though, and you've only counted one.", "You're still skating over the hard cases, though."]
    - intent: [clarify]
      say: ["Maybe I put it badly. At bottom, it's that {key}.", "Just so we're talking about the same thing: {standing}.",
        "What I was getting at is that {standing}.", "I may not have explained myself well; it's the overall picture I mean.",
        "What I had in mind all along was {standing_topic}.",
        "To be clear, I'm only speaking for how it looks from here."]
    - intent: [inquire]
      say: ["Could you say more about {topic}?", "How far does the point about {topic} go, in your view?",
        "How would you square that with this: {standing}?", "Can you walk me through it?"]
    - intent: [inquire]
      given: [swayed_by_evidence, not evidence]
      say: ["Do you have any numbers on this?", "Is there anything solid to back that up?"]
    - intent: [inquire]
      given: [swayed_by_story, not story]
      say: ["Have you seen that happen yourself?", "Do you know anyone who's been through it?"]
    - intent: [inquire]
      given: [swayed_by_values, not values]
      say: ["But would that be fair on everyone?", "What's the principle behind it, for you?"]
    - intent: [inquire]
      given: [swayed_by_consequences, not consequences]
      say: ["What would actually happen if we went your way?", "Where does that lead, in practice?"]
    - intent: [inquire]
      given: [swayed_by_question, not question]
      say: ["What should I be asking myself here?"]
    - intent: [acknowledge]
      say: ["I'll be chewing on {topic} for a while.", "I'll remember that one.", "That's worth keeping in mind.", "I'm glad you brought it up.",
        "I can build on that.", "Point taken, anyway."]
    - intent: [dismiss]
      say: ["I'm not going to spend time on it.", "Try again with something serious.", "Next, please.",
        "It hardly deserves an answer."]
    - intent: [disengage]
      say: ["I think we're done here.", "I'm going to leave it there. Goodbye.", "I've had enough of this thread."]
