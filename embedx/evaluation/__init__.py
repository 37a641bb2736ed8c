"""How far to trust a model, and how two models differ."""
