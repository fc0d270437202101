"""The replay page, and the HTML panels that the dashboard shares with it."""
