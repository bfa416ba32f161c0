"""Matches on a Dask cluster. It needs the extra `cluster`."""
