"""How good is this bot, and what would make it better?"""
