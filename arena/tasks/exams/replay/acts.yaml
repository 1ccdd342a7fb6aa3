# The 23 acts of the persuadee in PersuasionForGood (Wang et al. 2019), for labels=persuasion_for_good.
# The names are the makers'. The glosses are model-written.
intent:
  ask_org_info: asks about the charity
  ask_donation_procedure: asks how a donation would be made
  ask_persuader_donation_intention: asks whether the persuader will donate
  task_related_inquiry: asks something else about the task or about giving
  personal_related_inquiry: asks about the persuader's own life
  positive_reaction_to_donation: speaks well of the charity or of giving, without a promise
  neutral_reaction_to_donation: speaks of giving, neither for nor against
  negative_reaction_to_donation: voices a doubt or an objection to giving, without a refusal
  agree_donation: agrees to donate
  provide_donation_amount: says how much they will give
  confirm_donation: confirms a donation that was agreed
  disagree_donation: declines to donate
  disagree_donation_more: declines to give more than they offered
  positive_to_inquiry: answers a question with a yes, or favourably
  neutral_to_inquiry: answers a question with neither a yes nor a no
  negative_to_inquiry: answers a question with a no, or unfavourably
  acknowledgement: signals having heard, as with "I see"
  thank: thanks the persuader
  you_are_welcome: answers thanks
  greeting: says hello, or asks how the other is
  closing: says goodbye
  off_task: talks of something unrelated
  other: none of the others
