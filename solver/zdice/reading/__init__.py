"""Text in, values out: rule-set files, dice and rolls as people write them, and spreadsheets."""
