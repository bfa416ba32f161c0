# Every pair of bots shares a table in each cycle. Every key but `bots` may be left out.
name: autumn-cup
format: round-robin
table_size: 3      # 3 to 8
cycles: 2          # an even number, so that each bot follows a rival as often as it leads it
duplicate: true    # a table plays its deals once from every seat
rules: classic     # or open
limits:
  turn_ms: 1000    # for one move
  bank_ms: 10000   # for the whole match, to cover turns that run long
  start_ms: 10000  # for imports and set-up
  memory_mb: 1024
  strikes: 2       # timeouts, illegal moves and errors that a match forgives
bots:              # samples, paths from this file's folder, or submitted names
  - sample:greedy
  - sample:lowest
  - sample:random
  - {name: twin, bot: "sample:greedy"}
