"""The rules that are asked too often for Python, written over geometry's kernels.

`kinds` has the bits that all of them read.

Shooting:   shots, obstructions, verdicts, proofs; then volleys and watching (snap fire)
Moving:     contacts, manoeuvres (vehicles), walks (stands), formations
Commanders: weighing, appraising, forecasting
"""
