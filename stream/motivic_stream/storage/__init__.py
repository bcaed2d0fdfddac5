"""What is kept in files: the catalog (`memory`), the playing (`recorder`) and named `themes`."""
