"""Beliefs about a coin's bias, and how their uncertainty splits."""

from dataclasses import dataclass
from math import log

from scipy.special import digamma, entr

from uncertainty.settings import Number

TOSSES = (0, 4, 8, 16, 32, 64, 128, 256, 512, 1024)
LOSS_SIZES = (4, 8, 16, 32, 64, 128, 256, 512, 1024)

HEADS = Number(
    "heads", "Share of heads", "How often heads has come up.", 0.5, (0.0, 0.25, 0.5, 0.75, 1.0)
)
PENALTY = Number(
    "penalty",
    "Penalty λ",
    "How strongly the loss rewards a flat belief.",
    0.05,
    (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0),
)


def split(mean: float, aleatoric: float) -> dict[str, float]:
    """The three numbers in bits, from a belief's mean bias and its mean entropy."""
    total = float(entr([mean, 1 - mean]).sum()) / log(2)
    return {"total": total, "aleatoric": aleatoric, "epistemic": total - aleatoric}


def split_of_points(*biases: float) -> dict[str, float]:
    """For a belief that holds a few biases equally likely."""
    bits = [float(entr([bias, 1 - bias]).sum()) / log(2) for bias in biases]
    return split(sum(biases) / len(biases), sum(bits) / len(bits))


@dataclass(frozen=True)
class Beta:
    """The belief with density ∝ θ^(a−1) (1−θ)^(b−1)."""

    a: float
    b: float

    @classmethod
    def posterior(cls, heads: float, tosses: float) -> "Beta":
        """By Bayes' rule from a flat prior, when a share ``heads`` of the tosses showed heads."""
        return cls(1 + heads * tosses, 1 + (1 - heads) * tosses)

    @classmethod
    def of_least_loss(cls, heads: float, penalty: float) -> "Beta":
        """What minimizes the mean of E[cross-entropy] + λ·KL(belief ‖ flat), for any count."""
        return cls.posterior(heads, 1 / penalty)

    @property
    def bits(self) -> dict[str, float]:
        """E[H(θ)] = ψ(a+b+1) − (a ψ(a+1) + b ψ(b+1))/(a+b), in nats."""
        a, b = self.a, self.b
        nats = digamma(a + b + 1) - (a * digamma(a + 1) + b * digamma(b + 1)) / (a + b)
        return split(a / (a + b), float(nats) / log(2))


BELIEFS = {
    "No idea: any chance of heads is as likely": Beta(1, 1).bits,
    "Probably about fair": Beta(5, 5).bits,
    "Probably favors heads": Beta(7, 2).bits,
    "Certainly fair": split_of_points(0.5),
    "A trick coin: two heads or two tails, but which?": split_of_points(0, 1),
}
