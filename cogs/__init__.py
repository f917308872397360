"""All that speaks Discord: listeners, commands, buttons, and drawing and sending cards."""
