"""Files for a laser cutter, and all that they share with a 3D printer's: measures, engraving and beds."""
