"""Tables as callers see them. `types` and `narration` need no Django, so clients use them too."""
