"""The live path, in one asyncio loop:

source -> performer (one analyzer, its timers and state) -> hub -> outputs
"""
