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
    topic
        The share of a similarity that comes from topic vectors. If it is 1, `weight` and `dimensions` are theirs.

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
    topic: float = 0

    def __post_init__(self) -> None:
        if self.weight not in WEIGHTS:
            raise LexspaceError(f"there is no weight {self.weight!r}. Choose from: {', '.join(WEIGHTS)}.")
        are_shares = 0 <= self.first_order <= 1 and 0 <= self.topic <= 1
        if self.kin < 0 or self.dimensions < 0 or self.restarts < 1 or not are_shares:
            raise LexspaceError(f"{self} has a number out of its range.")
        if self.topic == 1 and self.contexts:
            raise LexspaceError("the topic recipe goes by the words nearby, so it takes no contexts.")


RECIPES = {
    "default": Recipe(),
    "paper": Recipe(contexts="paper", weight="t+", kin=0, dimensions=0, scale_columns=True, centre=False, restarts=1),
    "topic": Recipe(topic=1, dimensions=600, first_order=0),
}


def choose_recipe(
    recipe: str | Recipe | None = None, contexts: str | None = None, weight: str | None = None, *, topic: float = 0
) -> Recipe:
    """The named recipe, with its contexts or weight replaced where given.

    `topic` is the share that a task gives to topic vectors under the default recipe, unless contexts are named.
    """
    if not isinstance(recipe, Recipe):
        if (name := (recipe or "default").lower()) not in RECIPES:
            raise LexspaceError(f"there is no recipe {recipe!r}. Choose from: {', '.join(RECIPES)}.")
        recipe = Recipe(topic=topic) if name == "default" and not contexts else RECIPES[name]
    return replace(recipe, contexts=contexts or recipe.contexts, weight=(weight or recipe.weight).lower())
