"""The Playground: a shift in the plane, and two models that meet it."""
