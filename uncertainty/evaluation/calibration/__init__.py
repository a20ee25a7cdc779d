"""How far probabilities can be taken at their word, and how to mend them: functions of arrays.

``p`` is one model's probabilities, (points, classes), and labels are column positions.
"""
