"""Keeps each partner with the seat that its rule names. The time is always an argument."""

from collections.abc import Mapping

from anywheel_hub.kinds import is_guest
from anywheel_hub.partner import Partner
from anywheel_hub.partner_rule import PartnerRule
from anywheel_hub.seating import Seating
from anywheel_hub.seats import Seat
from anywheel_hub.sources.source import Source


class Partners:
    def __init__(self, sources: Mapping[str, Source]) -> None:
        self.seat_of: dict[Source, Seat] = {}
        self.all: dict[Source, Partner] = {}  # with a seat or without
        self._sources = sources

    def arrange(self, rules: Mapping[str, PartnerRule], seating: Seating, now_ns: int) -> None:
        """A phone is never a partner, since its id passes to another phone after a restart."""
        before, seat_before = self.all, self.seat_of
        self.all, self.seat_of = {}, {}
        for seat in seat_before.values():
            seat.partners = []
        for each in before:
            each.is_partner = False
        for source_id, rule in rules.items():
            source = self._sources.get(source_id)
            if source is None or is_guest(source):
                continue
            source.is_partner = True
            if seating.has_place(source):
                seating.dismiss(source, now_ns)
            place = None if source.removed else self._seat_for(rule, seating)
            partner = before.get(source)
            if partner is None or partner.gives != rule.gives or seat_before.get(source) is not place:
                partner = Partner(source, rule.gives, (place or Seat(0)).output.for_partner())
            self.all[source] = partner
            if place is not None:
                self.seat_of[source] = place
                place.partners.append(partner)

    def steers(self, source: Source) -> bool:
        return "steering" in self.all[source].gives

    def heard(self, source: Source) -> None:
        """Call after each sample of a partner."""
        seat = self.seat_of.get(source)
        self.all[source].take(seat.holder if seat else None)

    def lend_use(self, source: Source, rules: Mapping[str, PartnerRule], seat: Seat | None) -> None:
        """Call after each sample of any other source, which holds `seat`, before the seats' rules see it."""
        for other, partner in self.all.items():
            is_beside = seat is not None and self.seat_of.get(other) is seat
            if (is_beside or rules[other.id].follows == source.id) and not other.removed:
                partner.lend_use(source)

    def _seat_for(self, rule: PartnerRule, seating: Seating) -> Seat | None:
        if rule.seat is not None:
            return seating.seats[rule.seat] if rule.seat < len(seating.seats) else None
        lead = self._sources.get(rule.follows or "")
        return None if lead is None or is_guest(lead) else seating.seat_of.get(lead)
