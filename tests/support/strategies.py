"""Hypothesis strategies for the SDK's tests."""

from hypothesis import strategies as st

from swoop import Rank, Rules

rules = st.builds(
    Rules,
    free_pickup=st.booleans(),
    overfill=st.booleans(),
    join_flip=st.booleans(),
    target=st.integers(1, 300),
    decks=st.sampled_from([None, 3, 6]),
    swoop_ranks=st.sets(st.sampled_from(Rank), max_size=3).map(lambda some: (*some, Rank.JOKER)),
    swoop_set=st.integers(2, 6),
    stall_moves=st.sampled_from([3, 20, 100]),
)
players = st.integers(3, 8)
seeds = st.integers(0, 2**32)
