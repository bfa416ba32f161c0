# The event that `arena demo` plays. docs/reference/events.md lists every key.
name: demo
cycles: 8
seed: demo   # fixed, so that everyone sees the same table; leave it out of a real event
bots:
  - sample:counter
  - sample:greedy
  - {name: twin, bot: "sample:greedy"}   # the same code, so only luck can part the two
  - sample:lowest
  - sample:random
