# One challenger sits at every table, and meets each other bot once a cycle. It measures one bot
# against a field, for far fewer matches than a round-robin.
name: gauntlet
format: gauntlet
challenger: greedy
table_size: 3
cycles: 4
rules: {target: 200, swoop_ranks: [2, joker]}
bots:
  - sample:greedy
  - sample:lowest
  - sample:random
  - {name: lowest II, bot: "sample:lowest"}
  - {name: random II, bot: "sample:random"}
