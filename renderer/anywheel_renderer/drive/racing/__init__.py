"""The rules of racing: the course, the grid, progress, rivals, and help for whoever is in trouble."""
