"""What any long-running process needs: its console, signals, event loop and log."""
