# Each round seats bots that have not met and have like scores. It suits a field that is too large
# for a round-robin. `arena results --sort points` orders the table by Swiss points.
name: swiss-open
format: swiss
table_size: 3      # seven bots make a table of 4 and a table of 3; nobody has a bye
rounds: 4
rules: {preset: open, target: 200}
bots:
  - sample:greedy
  - sample:lowest
  - sample:random
  - {name: greedy II, bot: "sample:greedy"}
  - {name: lowest II, bot: "sample:lowest"}
  - {name: random II, bot: "sample:random"}
  - {name: random III, bot: "sample:random"}
