"""Print problems with their solutions, and save their pictures: `python -m tools.problems N`."""

import argparse
from pathlib import Path
from time import process_time

from bayeslab.marking import bank, markdown
from bayeslab.marking.problem import draw
from tools.screenshots import sheet

_PICTURED_SEEDS = 6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", help="a chapter, a problem's id, or a FILE.py")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("build/problems"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for name, make in bank.problems(options.problems).items():
        start = process_time()
        drawn = [draw(make, options.seed + i) for i in range(_PICTURED_SEEDS)]
        pictures = [problem.picture for problem in drawn]
        pictures += [part.picture for problem in drawn for part in problem.parts]
        shots = [markdown.png(picture) for picture in pictures if picture]
        each_student = (process_time() - start) / _PICTURED_SEEDS
        print(f"# {name}: {drawn[0].title} ({1000 * each_student:.0f} ms for each student)\n")
        print(drawn[0].statement)
        for letter, part in drawn[0].lettered.items():
            print(f"\n{markdown.question(letter, part)}\n\nHint: {part.exercise.hint}")
            print(f"\n{part.working}\n")
        if shots:
            sheet(shots, grey=False, shrink=1).save(options.out / f"{name}.png")
            print(f"Pictures: {options.out / name}.png\n")


if __name__ == "__main__":
    main()
