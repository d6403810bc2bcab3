"""From judged runs to rankings."""
