"""What a method is, the methods that come with zsda, and the files that keep their models."""
