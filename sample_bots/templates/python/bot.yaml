params:  # the bot has these as self.params, and `arena tune` finds better ones
  safe_flip: {value: 0, min: 0, max: 60}
  swoop_card: {value: 0, min: 0, max: 40}
  face_up: {value: 0, min: 0, max: 15}
