"""What Heard's messages say, as plain data with Discord's markdown."""
