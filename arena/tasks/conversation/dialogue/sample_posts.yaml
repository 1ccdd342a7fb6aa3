# Model-written posts in the manner of r/ChangeMyView. No real person wrote them or holds these views.
posts:
  - id: sample-homework
    topic: education
    title: "CMV: Primary schools should not set homework"
    text: >-
      Young children already spend six hours a day in class, and they learn a lot from play and rest.
      Homework at that age mostly measures the parents, because a child with help at home hands in better work.
      It also turns family evenings into quarrels, which teaches children that learning is a chore.
  - id: sample-cash
    topic: economics
    title: "CMV: Shops should be free to stop taking cash"
    text: >-
      Handling cash costs a small shop real time, since someone has to count it and carry it to the bank.
      A till full of notes also attracts thieves. Nearly everyone I see pays by card or phone already, so a rule
      that forces shops to take coins serves very few customers at everybody's expense.
  - id: sample-remote
    topic: work
    title: "CMV: Offices are pointless for anyone who works at a computer"
    text: >-
      I get more done at home because nobody taps me on the shoulder. The commute took ten unpaid hours of my week.
      Everything that matters is written down in chat or tickets anyway, which means that the famous hallway
      conversation is just a decision that other people were left out of.
  - id: sample-zoos
    topic: animals
    title: "CMV: Zoos should be phased out"
    text: >-
      No enclosure can replace the range that a large animal covers in the wild. Most species on display are not
      endangered, so conservation looks like an excuse. If the goal is education, a good documentary shows far more
      natural behaviour than a bored bear pacing behind glass.
  - id: sample-subtitles
    topic: culture
    title: "CMV: Dubbed films are always worse than subtitled ones"
    text: >-
      Half of acting is the voice, and dubbing throws that half away. The lines get bent to fit lip movements, so the
      translation is less faithful too. Reading subtitles stops being an effort after ten minutes, and I think people
      who refuse them are being a little lazy.
  - id: sample-mars
    topic: science
    title: "CMV: Sending people to Mars is a waste of money"
    text: >-
      Robots do the science for a small share of the cost, because they need no air, food or ride home. The idea of a
      spare planet makes no sense when even a ruined Earth would be easier to live on. The same engineers could be
      working on clean energy instead.
  - id: sample-tipping
    topic: economics
    title: "CMV: Tipping gives better service than fixed wages would"
    text: >-
      I waited tables for three years and I worked hardest when my pay depended on it. A flat wage pays the careless
      server the same as the good one! Customers also get some power over a bad meal, since they can answer it on the
      spot without calling a manager.
  - id: sample-white-lies
    topic: ethics
    title: "CMV: White lies are never kind"
    text: >-
      When you tell a friend that a bad plan is good, you have decided that they can't cope with the truth. That is
      condescending. Each small lie also makes your real praise worth less, because nobody can tell the two apart.
      Maybe honesty stings, but there is always a tactful way to say a true thing.
  - id: sample-parking
    topic: cities
    title: "CMV: Town centres need free parking to survive"
    text: >-
      Our high street lost four shops in the year after the meters went in. People who have to pay to park will simply
      drive to the retail park where it costs nothing. Buses are no answer out here, because they come once an hour
      and nobody carries a week's shopping on one.
  - id: sample-referees
    topic: sport
    title: "CMV: Video review has made football worse"
    text: >-
      You can't celebrate a goal any more, because someone may find an offside toe three minutes later. The arguments
      haven't stopped either; they have just moved to the replay booth. Mistakes used to even out over a season, and
      I would take them back for a game that flows.
  - id: sample-languages
    topic: technology
    title: "CMV: Machine translation makes learning languages unnecessary"
    text: >-
      Fluency takes a thousand hours or more, and my phone already translates better than I would after all that.
      Most people forget their school French within a few years anyway. Since the tools improve every year, a child
      starting now would be better off spending that time on statistics or music.
  - id: sample-breakfast
    topic: health
    title: "CMV: Cooking at home isn't worth it if you live alone"
    text: >-
      Ingredients come in family sizes, so I throw half of them away and save almost nothing. Shopping, cooking and
      washing up take an hour for a meal that I eat in ten minutes. Ready meals list their nutrients on the box, which
      means I know more about what I eat than most home cooks do.
