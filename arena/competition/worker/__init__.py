"""The worker: a process that checks, plays and rates, so that the web process only answers.

It hears of work in one way: each of its duties looks in the store, a few times a second. A request
or a command only ever writes a row. So nothing is lost when either process dies.

It reports in one way: whatever is not stored, such as the ratings, goes into its `Report`. The web
process gets each change to that, and the duties read it too.
"""
