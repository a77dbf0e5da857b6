"""What the owner reads of their twin, and how they overrule it."""
