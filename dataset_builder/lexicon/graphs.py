"""Reachability in a directed graph whose nodes are numbered from 0, in time linear in its arrows."""

from collections.abc import Sequence

Arrows = Sequence[Sequence[int]]
"""For each node, the nodes that it points to."""


def components(arrows: Arrows) -> list[list[int]]:
    """The strongly connected components, each listed after all those that it reaches (Kosaraju's algorithm)."""
    backwards: list[list[int]] = [[] for _ in arrows]
    for source, targets in enumerate(arrows):
        for target in targets:
            backwards[target].append(source)
    seen: set[int] = set()
    finished = [node for start in range(len(arrows)) for node in _depth_first(backwards, start, seen)]
    seen.clear()
    return [_depth_first(arrows, start, seen) for start in reversed(finished) if start not in seen]


def _depth_first(arrows: Arrows, start: int, seen: set[int]) -> list[int]:
    """The new nodes that `start` reaches, in post-order. A chain of words can be deeper than Python's stack."""
    if start in seen:
        return []
    seen.add(start)
    finished, stack = [], [(start, iter(arrows[start]))]
    while stack:
        for target in stack[-1][1]:
            if target not in seen:
                seen.add(target)
                stack.append((target, iter(arrows[target])))
                break
        else:
            finished.append(stack.pop()[0])
    return finished


def gather(arrows: Arrows, ordered_components: Sequence[Sequence[int]], masks: Sequence[int]) -> list[int]:
    """For each node, the union of the masks of all the nodes that it reaches, its own included."""
    gathered = [0] * len(arrows)
    for component in ordered_components:
        union = 0
        for node in component:
            union |= masks[node]
            for target in arrows[node]:
                union |= gathered[target]
        for node in component:
            gathered[node] = union
    return gathered


def shortest_paths(arrows: Arrows, start: int) -> dict[int, int]:
    """Each node that `start` reaches, nearest first, with the node before it on a shortest path."""
    before, queue = {start: start}, [start]
    for node in queue:
        for target in arrows[node]:
            if target not in before:
                before[target] = node
                queue.append(target)
    return before
