"""The grammar of the English that is read. It finds every reading of one sentence.

sentence   → clause  |  if sentences [then] sentences  |  unless sentences , sentences          clauses.py
           |  it is not the case that sentences
clause     → subject VPs  |  there is NP
subject    → NP  |  PLURAL kind  |  a kind (of a whole kind, in "A dog is an animal")
VP         → is [not] complements  |  [does] [not] VERB [[PREPOSITION] NPs]                     verb_phrases.py
relative   → who VPs  |  whom NP [does] [not] VERB [PREPOSITION]
complement → [not] (ADJECTIVE [PREPOSITION NPs]  |  PREPOSITION NPs  |  [a] kind                complements.py
           |  someone [relatives]  |  name  |  owned)
NP         → [not] DETERMINER [of] [the] [not] kind  |  [not] everyone [relatives]              noun_phrases.py
           |  DETERMINER [of] owned  |  name  |  PRONOUN
kind       → head [of NPs]  [PREPOSITION NP]  [relatives]
owned      → name 's head
name       → NAME  |  the [ADJECTIVE] NOUN                                                      names.py
head       → ADJECTIVE* NOUN  |  NOUN NOUN                                                      nouns.py

A plural such as VPs is one item, or a list with `and` or `or` (lists.py). Sentences are also joined by `if`, `only if`,
`if and only if` and `unless`. Parentheses only forbid the phrases that cross them.

Each rule is a function. It takes the sentence's `Chart` (chart.py) and a position, and yields every reading of the
phrases that start there, each with the position after it. Read chart.py, and then the files from the top of this list.
"""
