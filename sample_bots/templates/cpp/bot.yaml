build: [g++, -std=c++17, -O2, -o, bot, bot.cpp]
command: [./bot]
transport: stdio
params:  # the bot gets these in `hello`, and `arena tune` finds better ones
  swoop_card: {value: -1, min: -1, max: 40}
  swoop: {value: 20, min: 0, max: 60}
  face_up: {value: 2, min: 0, max: 15}
