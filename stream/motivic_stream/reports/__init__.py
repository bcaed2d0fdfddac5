"""What `analyze` makes of a whole `piece`: a `text` report, a `picture` and DAW `markers`."""
