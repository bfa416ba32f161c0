build: [make]
command: [./bot]
transport: stdio
