"""An ordinary player, as rules: they roll on, but stop half the time when one more shotgun would end the turn."""

ON_FOOT = "stop when lives == 1 and coin"
BY_BUS = f"{ON_FOOT}; bus when coin"
