name: Least Cost
type: scoring
grading:
  objective: min
