"""Files to raw rows, with their ids, labels and domains. No feature is made here."""
