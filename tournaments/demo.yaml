# The event that `arena demo` plays. docs/reference/events.md lists every key.
name: demo
cycles: 60
seed: demo   # fixed, so that everyone sees the same table; leave it out of a real event
bots:
  - sample:greedy
  - sample:lowest
  - sample:random
