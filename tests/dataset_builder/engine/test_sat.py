from tests.support import python

SCRIPT = """
import random, sys
from dataset_builder.engine.sat import Solver

def answers(seed, size):
    dice, solver = random.Random(seed), Solver()
    solver.size = size

    def literals(count):
        return [one * dice.choice((1, -1)) for one in dice.sample(range(1, size + 1), count)]

    for _ in range(6):
        for _ in range(size * 2 // 3):
            solver.require(*literals(dice.choice((2, 3, 3, 3, 3, 4))))
        yield solver.solve(literals(5)) or sorted(solver.core()), solver.conflicts()

for earlier in range(int(sys.argv[1])):
    list(answers(-earlier, 6 + 5 * earlier))
print([list(answers(size, size)) for size in range(40, 300, 40)])
"""


def test_models_cores_and_conflicts_do_not_depend_on_what_the_process_solved_before():
    assert len({python("-c", SCRIPT, earlier).stdout for earlier in (0, 7, 20)}) == 1
