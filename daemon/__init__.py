"""The program: actors, the engines that they drive, and the command line."""
