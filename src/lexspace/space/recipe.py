"""A recipe: how counts become vectors, and vectors become classes."""

from dataclasses import dataclass, replace

from lexspace.errors import LexspaceError
from lexspace.space.weights import WEIGHTS


@dataclass(frozen=True)
class Recipe:
    """How counts become vectors, and vectors classes. Its fields' defaults are the default recipe.

    Parameters
    ----------
    contexts
        Presets, contexts or relations, parted by commas. None: the relations that a word sketch shows.
    weight
        `dpmi`, `ppmi`, `t`, `t+`, `z+`, `g`, `logdice` or `count`.
    kin
        How much it counts, beside the contexts, to be listed or equated with the same words in any construction.
    dimensions
        The most that the truncated SVD keeps. 0: no reduction.
    first_order
        The share of a similarity that comes from the unreduced vectors.
    scale_columns
        Whether to scale unreduced columns before clustering, as CLUTO does.
    centre
        Whether to take the mean of a list's vectors away before clustering.
    restarts
        How many clusterings vote on the classes. Long lists get fewer.

    Examples
    --------
    >>> plain = lexspace.Recipe(weight="ppmi", kin=0, dimensions=0)
    >>> lexspace.load("starter").most_similar("violin", 1, recipe=plain)[0][0]
    'cello'
    """

    contexts: str | None = None
    weight: str = "dpmi"
    kin: float = 0.6
    dimensions: int = 400
    first_order: float = 0.75
    scale_columns: bool = False
    centre: bool = True
    restarts: int = 60

    def __post_init__(self) -> None:
        if self.weight not in WEIGHTS:
            raise LexspaceError(f"there is no weight {self.weight!r}. Choose from: {', '.join(WEIGHTS)}.")
        if self.kin < 0 or self.dimensions < 0 or self.restarts < 1 or not 0 <= self.first_order <= 1:
            raise LexspaceError(f"{self} has a number out of its range.")


RECIPES = {
    "default": Recipe(),
    "paper": Recipe(contexts="paper", weight="t+", kin=0, dimensions=0, scale_columns=True, centre=False, restarts=1),
}


def choose_recipe(recipe: str | Recipe | None = None, contexts: str | None = None, weight: str | None = None) -> Recipe:
    """The named recipe, with its contexts or weight replaced where given."""
    if not isinstance(recipe, Recipe):
        if (name := (recipe or "default").lower()) not in RECIPES:
            raise LexspaceError(f"there is no recipe {recipe!r}. Choose from: {', '.join(RECIPES)}.")
        recipe = RECIPES[name]
    return replace(recipe, contexts=contexts or recipe.contexts, weight=(weight or recipe.weight).lower())
