"""Armies from BattleScribe and New Recruit."""
