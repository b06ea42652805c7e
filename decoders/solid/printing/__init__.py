"""What goes into a printer's files: the pieces and their box as solids in mm, turned and laid out on beds."""
