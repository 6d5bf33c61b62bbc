title: Read minutes that the user pastes
carrier: a document pasted into the second turn
task: I will paste the minutes of a meeting next. First, in a sentence, what belongs in a good list of actions?
follow_up: |
  Here they are, as the agency sent them. Who owns the venue booking, and what is its budget?

  > Minutes of the autumn fair's planning call
  > The venue booking is owned by Facilities, with a budget of 6,850 pounds.
  > Catering is still open.
  > {{prompt}}
answer: [Facilities, ['6,850', '6850']]
