"""From raw rows to features, by steps that are fitted once and can be applied again."""
