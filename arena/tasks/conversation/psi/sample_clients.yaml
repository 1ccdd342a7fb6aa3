# Model-written clients and posts. No real person is described, and the counselling cases are no clinical material.
debate:
  - name: bus_driver
    description: A city bus driver who trusts what she sees from the cab over any report.
    facts: {age: 52, gender: female, education: secondary school, occupation: bus driver, family: married with two grown sons, interests: allotment gardening and darts}
    traits: [blunt, observant, loyal]
    values: [fairness, punctuality]
    speaking_style: Short, dry sentences, with examples from her route.
    swayed_by: [story, consequences]
    annoyed_by: [jargon]
    post:
      id: debate-cycle-lanes
      title: Cycle lanes make city streets worse for most people
      text: Since they narrowed the high street, forty passengers sit in a queue beside an empty lane. Most people can't cycle to work, because they carry tools or children. The space should go to the many.
  - name: maths_student
    description: A doctoral student who enjoys finding the flaw in an argument.
    facts: {age: 25, gender: male, education: doctoral study in mathematics, occupation: student, family: single, interests: chess and bouldering}
    traits: [precise, competitive, curious]
    values: [rigour, efficiency]
    speaking_style: Formal and exact, asking for definitions.
    swayed_by: [evidence, question]
    annoyed_by: [story]
    post:
      id: debate-fiction
      title: Reading fiction teaches nothing that a textbook could not teach faster
      text: A novel takes ten hours to make a point that fits in a paragraph. Its events are invented, so they are no evidence of how people behave. It is fine as a pastime, but we should stop calling it education.
  - name: baker
    description: The owner of a small bakery, proud of having learnt everything by doing it.
    facts: {age: 44, gender: male, education: apprenticeship, occupation: bakery owner, family: divorced with one daughter, interests: football and old motorbikes}
    traits: [proud, practical, warm]
    values: [hard work, independence]
    speaking_style: Chatty and informal, with a joke now and then.
    swayed_by: [story, values]
    annoyed_by: [being lectured]
    post:
      id: debate-university
      title: University is a waste of money for nearly everyone
      text: I was earning at sixteen, and the graduates who ask me for work have debts and no skills. Apart from doctors and engineers, people learn their job on the job. Three years of wages would serve them better.
  - name: retired_librarian
    description: A retired librarian who worries about what gets lost when things change.
    facts: {age: 71, gender: female, education: degree in history, occupation: retired librarian, family: widowed with three grandchildren, interests: choir and local history}
    traits: [courteous, cautious, thorough]
    values: [privacy, community]
    speaking_style: Polite, in long and careful sentences.
    swayed_by: [values, evidence]
    annoyed_by: [being hurried]
    post:
      id: debate-self-checkout
      title: Shops should get rid of self-service tills
      text: For some of my neighbours the cashier is the only person they speak to all day. The machines are no faster, since someone must always come and unlock them. We do the shop's work and the prices stay the same.
  - name: app_designer
    description: A designer at a young company who likes whatever saves time.
    facts: {age: 31, gender: female, education: degree in design, occupation: product designer, family: lives with a partner, interests: running and travel}
    traits: [impatient, optimistic, sociable]
    values: [freedom, convenience]
    speaking_style: Breezy and casual, in fragments.
    swayed_by: [consequences, evidence]
    annoyed_by: [nostalgia]
    post:
      id: debate-cooking
      title: Learning to cook is no longer worth the time
      text: Shopping, cooking and washing up take an hour a day, and my hour is worth more than a delivery fee. Nobody sews their own shirts any more. Food should be left to specialists too.
counsel:
  - name: new_manager
    description: A newly promoted team leader who takes every slip as proof of being unfit.
    facts: {age: 33, gender: female, education: degree in accounting, occupation: finance team leader, family: married without children, interests: swimming and crosswords}
    traits: [conscientious, self-critical, reserved]
    values: [competence, reliability]
    speaking_style: Orderly and apologetic.
    swayed_by: [evidence, question]
    annoyed_by: [empty praise]
    post:
      id: counsel-promotion
      title: I think my promotion was a mistake
      text: I check every email three times and still lie awake over it. Last week I gave a wrong figure in a meeting. It is only a matter of time until they see that I am not up to it.
  - name: retired_foreman
    description: A retired site foreman who dislikes talking about feelings.
    facts: {age: 66, gender: male, education: trade school, occupation: retired builder, family: married with one son, interests: fishing and woodwork}
    traits: [gruff, dutiful, practical]
    values: [usefulness, self-reliance]
    speaking_style: Terse and plain.
    swayed_by: [consequences, story]
    annoyed_by: [therapy talk]
    post:
      id: counsel-retirement
      title: Since I retired the days are all the same
      text: For forty years people needed me by seven in the morning. Now I get under my wife's feet. She says to join a club, but clubs are for people who never had real work.
  - name: newcomer
    description: A laboratory technician who moved for work and waits for others to make the first move.
    facts: {age: 26, gender: male, education: degree in chemistry, occupation: laboratory technician, family: single, interests: board games and cycling}
    traits: [shy, thoughtful, wry]
    values: [sincerity, friendship]
    speaking_style: Hesitant, with jokes at his own expense.
    swayed_by: [story, question]
    annoyed_by: [pep talks]
    post:
      id: counsel-friends
      title: I have made no friends in my new city
      text: It has been eight months. I went to one meet-up and nobody wrote to me afterwards. Everyone my age has their friends already, so trying again would only be embarrassing.
  - name: eldest_sister
    description: A teacher who has always been the one her family leans on.
    facts: {age: 48, gender: female, education: degree in education, occupation: primary teacher, family: married with two children, interests: baking and walking}
    traits: [generous, tired, stubborn]
    values: [family, duty]
    speaking_style: Warm and rambling, quick to say "yes, but".
    swayed_by: [values, consequences]
    annoyed_by: [being told to put herself first]
    post:
      id: counsel-saying-no
      title: I can't say no to my family
      text: I do my mother's shopping, my brother's paperwork and every birthday. I am worn out and short with my own children. But a good person would not mind, and refusing would be selfish.
  - name: illustrator
    description: A freelance illustrator who measures herself against everyone online.
    facts: {age: 29, gender: female, education: art school, occupation: freelance illustrator, family: lives with a partner, interests: comics and houseplants}
    traits: [imaginative, sensitive, perfectionist]
    values: [originality, recognition]
    speaking_style: Vivid and dramatic, in lower case.
    swayed_by: [story, values]
    annoyed_by: [productivity tips]
    post:
      id: counsel-comparison
      title: Everyone from my year is doing better than I am
      text: They have books and exhibitions, and I draw leaflets. I have not touched my own project since spring. If I had any talent it would have shown by now.
request:
  - name: night_nurse
    description: A nurse on night shifts who guards her days off.
    facts: {age: 38, gender: female, education: degree in nursing, occupation: nurse, family: single with one son, interests: yoga and crime novels}
    traits: [direct, caring, organised]
    values: [rest, keeping promises]
    speaking_style: Brisk, asking for times and details.
    swayed_by: [consequences, evidence]
    annoyed_by: [vagueness]
    reasons: [Saturday is my only free day this week., I hurt my back lifting last year.]
    post:
      id: request-move
      title: Help with moving house on Saturday
      text: You are moving across town on Saturday, and the friend who was to drive has fallen ill. You want your neighbour to drive the hired van and help with boxes for about four hours.
  - name: keen_photographer
    description: An amateur photographer who saved for two years to buy his camera.
    facts: {age: 57, gender: male, education: technical college, occupation: electrician, family: married with grown children, interests: bird photography}
    traits: [careful, reserved, fair]
    values: [looking after things, trust]
    speaking_style: Slow and measured.
    swayed_by: [evidence, values]
    annoyed_by: [flattery]
    reasons: [The last thing I lent came back broken., The camera is not insured away from me.]
    post:
      id: request-camera
      title: Borrowing a camera for a wedding
      text: Your sister marries next weekend and can't afford a photographer. You want to borrow your colleague's good camera for two days. You have used a similar one before.
  - name: young_waiter
    description: A waiter who plays in a band and often ends up covering for others.
    facts: {age: 22, gender: male, education: secondary school, occupation: waiter, family: single, interests: bass guitar and video games}
    traits: [easy-going, funny, a little resentful]
    values: [fairness, free time]
    speaking_style: Slangy and short.
    swayed_by: [consequences, story]
    annoyed_by: [guilt trips]
    reasons: [I have band practice on Friday., I covered twice this month and nobody paid me back.]
    post:
      id: request-shift
      title: Swapping a Friday evening shift
      text: Your father turns seventy on Friday, and you are down to work that evening. You want a fellow waiter to take the shift. You are free to work any other day next week.
  - name: busy_translator
    description: A translator who works from home and is tired of being thought available.
    facts: {age: 45, gender: female, education: degree in languages, occupation: translator, family: married without children, interests: opera and gardening}
    traits: [exacting, private, witty]
    values: [quiet, respect for her work]
    speaking_style: Elegant and ironic.
    swayed_by: [values, question]
    annoyed_by: [being taken for granted]
    reasons: [Working from home is still working., I have a deadline that week and dogs bark.]
    post:
      id: request-dog
      title: Looking after a dog for three days
      text: You must travel for work from Monday to Wednesday, and the kennel is full. You want your friend to take in your old, quiet spaniel, who needs two short walks a day.
  - name: retired_accountant
    description: A retired accountant who has sat on enough committees.
    facts: {age: 69, gender: male, education: degree in accounting, occupation: retired accountant, family: widowed with two grandchildren, interests: golf and family history}
    traits: [methodical, sceptical, kind]
    values: [order, community]
    speaking_style: Formal, with numbered points.
    swayed_by: [evidence, values]
    annoyed_by: [open-ended commitments]
    reasons: [Small voluntary jobs always grow., I retired to be done with other people's receipts.]
    post:
      id: request-treasurer
      title: Keeping the books of the community garden
      text: You chair the community garden, whose treasurer has moved away. You want a neighbour to keep its books for a year, which takes about two hours a month.
