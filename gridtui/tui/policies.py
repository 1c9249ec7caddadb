"""The policies that the user has brought or drawn for one world."""

from gridtui.exact import OPTIMAL, RANDOM, Policy

YOURS = "yours"


class Policies:
    def __init__(self, first: Policy | None) -> None:
        self.present = first  # the one last given, which all learners of V follow
        self._brought = first
        self._own = {first.name: first} if first and first.arrows else {}
        self._safe = {policy.arrows for policy in self._own.values()}  # no loss, if they are lost

    @property
    def every(self) -> list[Policy]:
        return [RANDOM, OPTIMAL, *self._own.values()]

    @property
    def unsaved(self) -> list[Policy]:
        return [policy for policy in self._own.values() if policy.arrows not in self._safe]

    def turned(self, before: str, after: str) -> Policy:
        """The present one with other arrows. A new drawing never takes an earlier one's place."""
        drawings = [policy for policy in self._own.values() if policy != self._brought]
        if self.present and self.present in drawings:
            return Policy(self.present.name, after)
        self._safe.add(before)
        number = len(drawings) + 1
        return Policy(f"{YOURS} {number}" if number > 1 else YOURS, after)

    def follow(self, policy: Policy) -> None:
        self.present = policy
        if policy.arrows:
            self._own[policy.name] = policy

    def keep(self, *arrows: str) -> None:
        """They have been saved, or given up."""
        self._safe.update(arrows)
