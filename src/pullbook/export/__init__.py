"""Records, tables and texts for the commands that print. The site offers some of them as downloads."""
