"""Compile most kernels before the tests, or each of their workers would compile the same ones.

The two shares take about as long as each other, and have few kernels in common.
"""

import multiprocessing

import sim

SHARES = [
    ["space-marine/cityfight", "titanicus/duel", "space-marine/proving-ground"],
    ["40k/tomb", "epic2/god-machines"],
]


def play(names):
    for name in names:
        sim.play(name, 1, last_turn=2)


if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(len(SHARES)) as pool:
        pool.map(play, SHARES)
