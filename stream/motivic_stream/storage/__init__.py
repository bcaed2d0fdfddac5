"""What is kept in files: the catalog (`memory`), takes (`recorder`, `review`) and `themes`."""
