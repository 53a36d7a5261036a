"""Going through a sheet, step by step, to give each cell its verdict. Start at judge.py."""
