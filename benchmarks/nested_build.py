"""The build of fol-nested on all cores, as it is shipped and with ten times the training rows."""

import tempfile

from benchmarks.measuring import FOL_NLI, Cost, measure, verdict

SHIPPED_ROWS, TARGET_SECONDS = 100_000, 180


def build(rows: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        cost = measure(FOL_NLI, "build", "fol-nested", "--size", rows, "--out", folder)
    print(f"{rows:,} training rows: {cost.seconds:.0f} s, {cost.megabytes:.0f} MB", flush=True)
    return cost


def main() -> None:
    shipped = build(SHIPPED_ROWS)
    print(f"The target is {TARGET_SECONDS} s on two cores: {verdict(shipped.seconds <= TARGET_SECONDS)}")
    growth = build(10 * SHIPPED_ROWS).seconds / shipped.seconds
    print(f"Ten times the rows take {growth:.1f} times as long, against a target of 10: {verdict(growth <= 10)}")


if __name__ == "__main__":
    main()
