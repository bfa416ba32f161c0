build: [go, build, -o, bot, .]
command: [./bot]
transport: stdio
