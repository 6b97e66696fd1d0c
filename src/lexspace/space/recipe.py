"""A recipe: how counts become vectors, and vectors become classes."""

from dataclasses import dataclass, replace

from lexspace.errors import LexspaceError


@dataclass(frozen=True)
class Recipe:
    contexts: str | None = None
    weight: str = "ppmi"
    scale_columns: bool = False
    restarts: int = 1


RECIPES = {"default": Recipe(), "paper": Recipe(contexts="paper", weight="t+", scale_columns=True)}


def choose_recipe(recipe: str | Recipe | None = None, contexts: str | None = None, weight: str | None = None) -> Recipe:
    """The named recipe, with its contexts or weight replaced where given."""
    if not isinstance(recipe, Recipe):
        if (recipe := recipe or "default") not in RECIPES:
            raise LexspaceError(f"there is no recipe {recipe!r}. Choose from: {', '.join(RECIPES)}.")
        recipe = RECIPES[recipe]
    return replace(recipe, contexts=contexts or recipe.contexts, weight=weight or recipe.weight)
