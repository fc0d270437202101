"""A contract net: a depot calls for bids on each parcel, and couriers bid what it would cost them.

Couriers that stand together bid the same, so the depot draws lots among the lowest bids.
"""

from dataclasses import dataclass

import mesa

from mesa_hunch.agents import BDIAgent, Plans, Post
from mesa_hunch.worlds import Do, Environment


@dataclass(frozen=True)
class Deliver:
    """A goal for a courier and, in a message from the depot, a call for bids on it."""

    address: int


@dataclass(frozen=True)
class Bid:
    price: int


@dataclass(frozen=True)
class Dispatch:
    addresses: tuple[int, ...]


depot_plans, courier_plans = Plans(), Plans()


@depot_plans.achieve(Dispatch)
def auction_each_parcel(mind, goal):
    for address in goal.addresses:
        bids = []
        while not bids:
            mind.tell(Deliver(address))
            # A busy courier does not bid, so waiting for all of them needs a limit.
            bids = yield mind.collect(Bid, patience=3, enough=len(mind.teammates))
        lowest = min(bid.content.price for bid in bids)
        tied = sorted(bid.sender for bid in bids if bid.content.price == lowest)
        winner = tied[mind.random.integers(len(tied))]
        mind.request(Deliver(address), to=winner)
        yield Do("sign", address, winner, lowest, tied)


@courier_plans.on_message(Deliver, when=lambda mind, call: call.kind == "tell")
def bid(mind, call):
    if not mind.values.get("busy"):
        mind.tell(Bid(abs(call.content.address - mind.values["place"])), to=call.sender)


@courier_plans.achieve(Deliver)
def deliver(mind, goal):
    mind.values["busy"] = True
    while mind.values["place"] != goal.address:
        yield Do("drive", 1 if goal.address > mind.values["place"] else -1)
    yield Do("hand_over")
    mind.values["busy"] = False


class Depot(BDIAgent):
    def sign(self, *contract):
        self.model.contracts.append(contract)


class Courier(BDIAgent):
    place = 0

    def sense(self):
        return {"place": self.place}

    def drive(self, way):
        self.place += way

    def hand_over(self):
        self.model.delivered.append(self.place)


class Street(mesa.Model):
    """A depot auctions its parcels to the couriers of one street."""

    def __init__(self, couriers=3, addresses=(9, 4, 7, 2), rng=None):
        super().__init__(rng=rng)
        self.addresses, self.contracts, self.delivered = addresses, [], []
        world, post = Environment(self), Post()
        Depot(self, world, depot_plans, [Dispatch(addresses)], name="depot", post=post)
        for number in range(1, couriers + 1):
            Courier(self, world, courier_plans, name=f"courier{number}", post=post)

    def step(self):
        self.agents.shuffle_do("step")
        self.running = len(self.delivered) < len(self.addresses)


if __name__ == "__main__":
    street = Street(rng=1)
    street.run_model()
    for address, winner, price, tied in street.contracts:
        print(f"number {address} goes to {winner} for {price}; lowest bids: {', '.join(tied)}")
    print(f"delivered {len(street.delivered)} parcels in {street.steps} steps")
