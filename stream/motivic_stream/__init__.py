"""Motivic's input and output: sources, the live loop, outputs and the command line."""
