"""Links to other machines. `configured` makes those that the settings ask for."""
