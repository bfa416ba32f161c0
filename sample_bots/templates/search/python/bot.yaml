params:  # `arena tune` finds better ones for those that have a range
  guesses: 48  # more is better and slower
  width: 3  # how many moves it tries: the best by the rule of thumb
  endgame: 7  # cards; until someone is down to so many, it only follows the rule of thumb
  trust: {value: 2, min: 0, max: 12}  # points by which the playouts must beat the rule of thumb
  swoop_card: {value: 15, min: -20, max: 40}
  late_swoop_card: {value: 45, min: 0, max: 80}
  swoop: {value: 45, min: 0, max: 80}
  cleared: {value: 4, min: -3, max: 8}
  face_up: {value: 9, min: 0, max: 25}
  card: {value: 2, min: -6, max: 8}
  flip: {value: 65, min: 0, max: 120}
  risk: {value: 20, min: 0, max: 60}
  pickup: {value: -25, min: -120, max: 20}
