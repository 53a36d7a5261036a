"""What a stage's figures should be, for every honest way of working it by hand."""
