"""A report: one game in one file, without its players' names, which can be judged again.

format.py      what the file holds, and reading it
score.py       the parts of a game that two judgings are compared by
making.py      from the journal to a report
nameless.py    keeps the players' names out
replaying.py   judges a report again, and says what differs
"""
