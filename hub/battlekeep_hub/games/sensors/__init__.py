"""The referee: from sensor events and the players' words to who stands. Every game with sensors uses it.

Read it in this order:

    sensor.py      what is known of one sensor: its level, and when that changed
    doubts.py      whether a fall is clean or doubtful
    verdict.py     rules 1 to 3: who is down, who stands again, and who is asked about
    roll_call.py   rule 4: whom the players must confirm before there is a result
    state.py       what every such game keeps, and the facts that change it
    ruling.py      collects the facts of one decision
    hearing.py     notes events and levels
    telling.py     announces what has changed, and asks the questions
    view.py        what every such game shows on the tablet
"""
