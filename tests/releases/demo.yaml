# The demo of the first releases. Each digests.json has its digest.
name: demo
cycles: 60
seed: demo   # fixed, so that everyone sees the same table; leave it out of a real event
bots:
  - sample:greedy
  - sample:lowest
  - sample:random
