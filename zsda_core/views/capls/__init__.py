"""The CAPLS page: a run under a player, and the branches from it."""
