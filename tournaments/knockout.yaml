# The better half of each table goes through, until one table is left. The bots are seeded in the
# order of this list. To seed them by results, make the knockout a stage after another.
name: knockout-cup
format: knockout
cycles: 2          # each table plays two sets of deals, the second with its seating mirrored
rules: {target: 200}
bots:
  - sample:counter
  - sample:greedy
  - {name: greedy II, bot: "sample:greedy"}
  - sample:random
  - {name: random II, bot: "sample:random"}
  - sample:lowest
  - {name: lowest II, bot: "sample:lowest"}
