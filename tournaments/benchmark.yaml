# A benchmark, for grading. Each bot sits with the baselines and with no classmate, and all get the
# same deals, seats and seeds. So the same code gets the same figures, whoever else is in the class.
format: benchmark
cycles: 30                   # tables for each bot; --dry-run says how small a lead that can tell
rules: {target: 100}
bots:
  - sample:search            # for a class, write {milestone: m1}, or {milestone: m1, section: A}
  - sample:lowest
  # The baselines. A bot earns the marks of each one that it is measurably better than.
  - {name: easy, bot: "sample:random", ranked: false, marks: 3}
  - {name: hard, bot: "sample:greedy", ranked: false, marks: 2}
deadline: 2027-02-01 18:00 Europe/Berlin
late_per_day: 0.1            # of the mark, for each day or part of one
# extensions: {"0075": 2027-02-03 18:00 Europe/Berlin}
