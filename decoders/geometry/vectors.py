"""Arithmetic on points in real space."""

from collections.abc import Sequence
from math import dist, hypot

from packsat.models.lattice import Vector


def plus(point: Vector, step: Vector, times: float = 1) -> Vector:
    """Returns `point + times * step`."""
    return (point[0] + times * step[0], point[1] + times * step[1], point[2] + times * step[2])


def minus(point: Vector, step: Vector) -> Vector:
    return plus(point, step, -1)


def scaled(vector: Vector, factor: float) -> Vector:
    return (factor * vector[0], factor * vector[1], factor * vector[2])


def unit_vector(vector: Vector) -> Vector:
    return scaled(vector, 1 / hypot(*vector))


def dot(first: Vector, second: Vector) -> float:
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


def cross(first: Vector, second: Vector) -> Vector:
    (a, b, c), (d, e, f) = first, second
    return (b * f - c * e, c * d - a * f, a * e - b * d)


def between(start: Vector, end: Vector, share: float) -> Vector:
    """Returns the point at this share of the way from `start` to `end`."""
    return plus(start, minus(end, start), share)


def mean(points: Sequence[Vector]) -> Vector:
    x, y, z = (sum(along) / len(points) for along in zip(*points, strict=True))
    return (x, y, z)


def rounded(point: Vector, digits: int = 6) -> Vector:
    """Returns the point rounded, so that points which differ only by rounding errors compare equal."""
    return (round(point[0], digits), round(point[1], digits), round(point[2], digits))


def index_of_nearest(point: Vector, points: Sequence[Vector]) -> int:
    return min(range(len(points)), key=lambda index: dist(point, points[index]))
