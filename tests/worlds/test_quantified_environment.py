import mesa
from mesa.discrete_space import OrthogonalMooreGrid

from mesa_hunch.worlds import Environment


def test_quantifiers_range_over_the_objects_or_else_the_cells():
    model = mesa.Model(rng=1)
    model.grid = OrthogonalMooreGrid((1, 3), random=model.random)

    def law(objects):
        cells, laws = {"fire": lambda cell: False}, ["forall c: ~fire(c)"]
        (found,) = Environment(model, cells=cells, laws=laws, objects=objects).rules.laws
        return str(found.formula)

    assert law([]) == "~fire(0,0) & ~fire(0,1) & ~fire(0,2)"
    assert law([model.grid[0, 2], (0, 1)]) == "~fire(0,2) & ~fire(0,1)"
