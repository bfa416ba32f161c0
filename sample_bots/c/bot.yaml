command: [./bot]
