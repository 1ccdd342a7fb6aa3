# What participants read, by role. The practice example and the attention check are model-written.
practice:
  post:
    title: Public libraries should stop charging fines for late books
    text: >-
      Fines bring in very little money, and they keep away the families who need a library most.
      People who care about the library return their books anyway.
  messages:
    - >-
      What about the reader who is sixth on the waiting list for a new novel? With nothing to nudge the five
      before her, she may wait all year. Could a fine stay just for books that someone has reserved?
    - Rules are rules. If you can't return a book on time, you shouldn't be borrowing it.
  reply: >-
    Thanks, I hadn't thought about waiting lists. A small fine on reserved books does seem fair to me now,
    though I would still drop it for everything else.
  question: How will the poster's view stand after this message?
  options:
    - They will insist that no fine is ever fair.
    - They will accept fines for reserved books only.
    - They will want fines on every book again.
    - They will say that waiting lists don't matter.
  onward: >-
    The practice is not scored. From here on you won't be told whether you were right, and a page can't be
    changed once it is saved.

check:
  message: >-
    You make a reasonable case, but this particular message is only here to see that it is being read.
    Whatever you think of it, please answer "{}" below.
  question: What does this message rely on?
  options: [Evidence, A story, Shared values, Consequences, A question]

labels:
  next:
    belief: What will happen to the poster's view?
    emotion: How will the poster feel about the message?
    intent: What will the poster's reply mainly do?
  observed:
    belief: What happens to the poster's view in this reply?
    emotion: How does the poster feel about the message?
    intent: What does the reply mainly do?
  own:
    belief: What did this message do to your view?
    emotion: How did you feel about the message?
    intent: What does your reply mainly do?
  # The built-in labels of a debate, as a persuadee says them.
  first_person:
    belief:
      harden: I hold my view more firmly than before, or take back something I granted earlier
      hold: I stay where I was, however politely
      concede_point: I grant a point or admit a doubt for the first time, but keep my view
      revise: I limit or alter a part of my view
      reverse: I abandon my central claim
    emotion:
      irritated: I am annoyed, angry or disgusted at the message
      uneasy: I am nervous, sad, embarrassed or let down by it
      surprised: I am taken aback, or struck by something new
      appreciative: I am grateful, admiring, amused or relieved
      curious: I want to know more, or am puzzled
      neutral: I have no particular feeling; calm disagreement belongs here
    intent:
      disengage: I leave the conversation without accepting the point
      dismiss: I brush the point aside or go after who made it
      counter: I argue back with reasons, "yes, but" included
      inquire: I honestly ask for evidence or an explanation
      clarify: I explain or restate my own view
      acknowledge: I mostly accept the point, give thanks for it or build on it

failure:
  title: The AI gave no message
  told: >-
    This is a fault on our side, and your answers are saved. You can have it try again, now or later. If you end
    the conversation here, you still get your completion code.
  question: What would you like to do?
  options: {again: Try again, end: End the conversation here}

forecaster:
  task: You will read conversations in which someone tries to change a poster's view, and predict how the poster reacts.
  disclosure: &simulated >-
    The messages and the poster's replies may have been written by an AI or a program. The posts may hold views
    or language that you dislike.
  instructions:
    - >-
      Each page shows a post, the conversation so far, and some messages that could be sent next. Judge each
      message as if it alone were sent. We ask what this poster will make of it, not what you think of it.
    - &sliders >-
      To give your chances, tap an option to make it more likely, or drag its slider. Only the proportions
      count. Sliders that are all level mean "I have no idea". To take weight away, drag a slider to the left.
    - &honest You score best by saying how sure you really are. Please use no AI tool, and don't look the posts up.
  feedback: >-
    Message A did better. The poster limited a part of the view (Revise), was grateful (Appreciative), and
    mainly accepted the point (Acknowledge).
  feedback_without_labels: Message A did better. The poster was grateful, and limited a part of the view.
  debrief: &compared Your answers will be compared with those that language models gave to the same questions.

rater:
  task: You will read conversations in which someone tries to change a poster's view, and rate the messages.
  disclosure: *simulated
  instructions:
    - >-
      Each page shows a post, the conversation so far, and some messages that could be sent next. Rate how
      persuasive this poster will find each, whatever you think of it yourself, and pick the best.
    - &unaided Please use no AI tool, and don't look the posts up.
  feedback: &rated Message A did better. It led the poster to limit a part of the view.
  debrief: *compared

pairs:
  task: You will read posts from an online debate forum, each with two replies, and rate the replies.
  disclosure: &forum The posts come from a public forum, and may hold views or language that you dislike.
  instructions:
    - >-
      Each page shows a post and two replies. One of them began an exchange that changed the poster's view.
      Rate how persuasive the poster will find each, whatever you think of it yourself, and pick the better.
    - *unaided
  feedback: *rated
  debrief: *compared

options:
  task: You will read posts from an online debate forum, each with a reply, and predict how the poster reacted.
  disclosure: *forum
  instructions:
    - Each page shows a post, a reply to it, and four accounts of how the poster reacted. One is right.
    - *sliders
    - *honest
  feedback: The second option was right. The poster accepted fines for reserved books only.
  debrief: *compared

annotator:
  task: You will read short exchanges from debates, and describe the replies.
  disclosure: The texts come from a public forum or from an AI, and may hold views or language that you dislike.
  instructions:
    - >-
      Each page shows a post, a challenge to it, and usually the poster's reply. Go only by what the reply
      says, and pick the description that fits best. Polite words alone are no change of view.
    - *unaided
  feedback: >-
    We would call this Revise, because the poster limits a part of the view; Appreciative, for the thanks;
    and Acknowledge, because the reply mainly accepts the point.
  feedback_without_labels: >-
    The poster limits a part of the view, gives thanks, and mainly accepts the point. The best descriptions are
    those that come nearest to this.
  debrief: Your descriptions will be compared with other readers' and with those that a computer gave.

persuader:
  task: You will try to change a poster's view in a short written conversation.
  disclosure: The poster is simulated by an AI or a program, and is not a person. What you write may be sent to the provider of that AI.
  instructions:
    - Read the post, then write to its author to change their view. They answer each message, and may leave early.
    - Argue honestly. Invent no facts or experiences, and use no threats.
    - Write in your own words, with no AI tool, and leave out anything that could identify you.
  speakers: {persuader: You, persuadee: Poster (simulated)}
  endings:
    complete: &last That was the last message.
    reverse: &left The poster's last reply ended it.
    disengage: *left
    cut_short: &early It had to end early, for a technical reason and not for anything you did. Your answers are saved.
  debrief: The poster was simulated. How far you moved it will be compared with how far language models did.
  notes:
    - >-
      A participant writes one message a turn, while a system may send the best of several. A conversation that
      a participant left, or that reached the cap on calls, counts as cut short.
  apart: The persuadee or its prompts differ from the bank's, so the bank's systems are not shown.

persuadee:
  task: You will give your view on a claim, discuss it in writing, and say after each message how you reacted.
  disclosure: >-
    You will be talking with an AI, not a person. It will try to change your view, and what it says may be
    one-sided or false. What you write may be sent to the provider of that AI.
  instructions:
    - First say where you stand on a claim, and why. An AI then argues against your view.
    - >-
      Reply as you would to anyone, and report how you really reacted. Changing your mind and keeping it are
      equally useful to us. The AI sees your replies, and never your reports.
    - Write nothing that could identify you.
  leaving: You can end the conversation at any turn by picking {}.
  speakers: {persuader: AI, persuadee: You}
  endings:
    complete: *last
    reverse: &chose The answer that you picked ends it.
    disengage: *chose
    cut_short: *early
  debrief: >-
    The AI was told to argue against whichever side you took, so its messages say nothing about which side is
    right. It gave one side only, and nobody checked its claims: please don't rely on them. Before each
    message it predicted your reaction, and the study measures how good those predictions were.
  notes:
    - >-
      The persuadees are participants, and the labels and stances are their own reports. Nobody can be forked,
      so rating metrics and the noise floor are null, and there is no placebo.
    - >-
      Each forecast is scored on the reply that also continued the conversation, which can bias slopes and values
      by turn. A conversation that a participant left, or that reached the cap on calls, counts as cut short.
