"""Honest students who work a line in another order, and round each of its parts."""

import math

from students import Student, dot, exact, root, to_places

WAYS = (
    "change-first",  # w + [η h (x − w)]
    "two-products",  # [(1 − η h) w] + [η h x]
    "two-products-share",  # the same, with η h rounded first
    "multiplied-out",  # w + [η h x] − [η h w]
    "rate-first",  # w + [h [η (x − w)]]
    "h-first",  # w + [η [h (x − w)]]
    "every-part",  # every difference, product, square and quotient
)


def work(problem, way, guard_digits=0, write_h=True):
    """An honest sheet. Each part of a line is rounded, to the decimals asked and `guard_digits`."""
    return Rounder(problem, way, guard_digits, write_h).sheet()


class Rounder(Student):
    def __init__(self, problem, way, guard_digits, write_h):
        super().__init__(problem, "exact", (), None, None, write_h, False)
        self.way, self.guard_digits = way, guard_digits

    def carry(self, value):
        return to_places(value, self.places + self.guard_digits)

    def add_up(self, terms):
        return sum(map(self.carry, terms))

    def distance(self, x, w):
        if self.p.scale != "none":
            scales = [self.carry(exact(s)) for s in self.p.network.scales]
            gaps = [(a - b) / s for a, b, s in zip(x, w, scales, strict=True)]
            x, w = list(map(self.carry, gaps)) if self.way == "every-part" else gaps, [0] * len(x)
        return super().distance(x, w)

    def neighborhood(self, winner, unit):
        if self.way != "every-part" or self.p.neighborhood != "gaussian":
            return super().neighborhood(winner, unit)
        r, d2 = self.carry, self.lattice_d2(winner, unit)
        return exact(math.exp(-r(d2 / (2 * r(r(self.radius) ** 2)))))

    def moved(self, w, x, explained, h):
        """w + η h (x − explained), where that is w itself for a prototype."""
        r, rate = self.carry, self.rate
        share = r(rate * h) if self.way.endswith("share") else rate * h
        way = self.way.removesuffix("-share")
        if way == "two-products":
            return r(w - share * explained) + r(share * x)
        if way == "multiplied-out":
            return w + r(share * x) - r(share * explained)
        if way == "rate-first":
            return w + r(h * r(rate * (x - explained)))
        if way == "h-first":
            return w + r(rate * r(h * (x - explained)))
        if way == "every-part":
            return w + r(r(rate * h) * r(x - explained))
        return w + r(share * (x - explained))

    def prototype(self):
        weights = []
        for unit, h in enumerate(self.shares(*self.compete(self.x))):
            w = self.w[unit]
            if self.p.neighborhood == "gaussian":
                h = self.write(unit, "h", h) if self.write_h else self.carry(h)
            new = [self.moved(w[i], self.x[i], w[i], h) for i in self.features]
            weights.append(self.settle(unit, new) if h else w)
        return weights

    def pca(self):
        w, weights = self.w, []
        y = [self.write(u, "output", self.distance(self.x, w[u])) for u in self.units]
        for u in self.units:
            sources = {"hebb": [], "oja": [u], "sanger": range(u + 1)}[self.p.model]
            parts = [self.add_up(y[k] * w[k][i] for k in sources) for i in self.features]
            new = [self.moved(w[u][i], self.x[i], parts[i], y[u]) for i in self.features]
            weights.append(self.settle(u, new))
        return weights

    def settle(self, unit, new):
        if self.p.normalize:
            length = self.carry(root(self.add_up(value * value for value in new)))
            new = [value / length for value in new]
        return [self.write(unit, f"w{i + 1}", value) for i, value in enumerate(new)]

    def batch(self):
        winners = [self.compete(x, n)[1][0] for n, x in enumerate(self.samples, 1)]
        weights = []
        for unit, w in enumerate(self.w):
            h = [self.carry(self.neighborhood(won, unit)) for won in winners]
            if sum(h):
                columns = zip(*self.samples, strict=True)
                if self.way == "every-part":
                    sums = [self.add_up(a * b for a, b in zip(h, x, strict=True)) for x in columns]
                else:
                    sums = [self.carry(dot(h, x)) for x in columns]
                w = self.settle(unit, [total / sum(h) for total in sums])
            weights.append(w)
        return weights
