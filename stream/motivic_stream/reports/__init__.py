"""What `analyze` makes of a file's `analysis`: a `text` report, a `picture` and DAW `markers`."""
