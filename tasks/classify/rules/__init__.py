"""The rules that find a choice, a number or a short text in a reply, by weighing all of it.

A finder (`options.py`, `numbers.py`, `texts.py`) knows what an answer looks like. `statements.py`
gathers what the reply says about answers, and `weighing.py` decides whether that agrees.
"""
