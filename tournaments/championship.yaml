# Finds the best of about 60 bots within 1,200 matches, by spending them on those that can still win.
# Each stage keeps the best so far, and all results carry on. It needs 25 submitted bots or more;
# for a smaller field, delete the stages that keep more than there are.
name: championship
bots: submitted    # each plays to the end in the version that it has now
table_size: 4
stages:
  - {name: qualifier, format: swiss, rounds: 6}    # 360 matches among 60 bots
  - {name: top 25, keep: 25, cycles: 1}            # from here on, round-robins
  - {name: top 13, keep: 13, cycles: 4}
  - {name: top 7, keep: 7, cycles: 10}
  - {name: final, keep: 4, cycles: 52}             # add `carry: false` to start it level
