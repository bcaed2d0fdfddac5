"""Plugins: users' functions that take events and, through a `Context`, may act.

live:     plugin -> (its own process) child -> host -> the function
                              the function -> context -> calls -> actions -> player
analyze:  trial -> host -> the function -> context -> calls -> trial
"""
