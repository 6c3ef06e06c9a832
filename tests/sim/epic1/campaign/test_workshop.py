"""Spending downtime ("Spare Parts", "Requisitioning", "Appeals", "Skills")."""

import pytest

from sim.engine.errors import IllegalAnswerError
from sim.games.epic1.campaign import quartermaster, workshop
from sim.games.epic1.titans.chassis import Part
from sim.games.epic1.titans.experience import Skill
from tests.sim.epic1.campaign.staging import LINE, Campaign


class Shop(Campaign):
    """I1 is a Titan of 600 points, and I2 has four devices."""

    def __init__(self, folder):
        super().__init__(folder, ["line", "scout", *LINE[2:]])
        self.imperial.armoury = 1000

    def fit(self, part, mount=None, titan="I1"):
        workshop.fit(self.forge, self.imperial, self.titan(titan), part, mount and Part(mount))
        return 1000 - self.imperial.armoury

    def unfit(self, part, titan="I1"):
        workshop.strip(self.forge, self.imperial, self.titan(titan), part)

    def refuses(self, fault, step, *arguments):
        before = self.forge.roster.model_dump()
        with pytest.raises(IllegalAnswerError, match=fault):
            step(*arguments)
        assert self.forge.roster.model_dump() == before


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


@pytest.mark.parametrize(
    ("titan", "part", "cost"),
    [
        ("I1", "cobra", 100),
        ("I1", "void-shield", 60),
        ("I1", "las-cannon 2", 180),
        ("I2", "las-cannon 2", 300),
        ("I2", "vortex-missile", 150),
    ],
)
def test_a_part_costs_its_points_times_its_titans_multiplier(shop, titan, part, cost):
    assert shop.fit(part, titan=titan) == cost


def test_cobra_takes_a_titan_of_600_to_700(shop):
    shop.fit("cobra")
    assert shop.forge.rating(shop.titan("I1").design) == 700


def test_mind_impulse_units_cost_a_fifth_of_the_rating(shop):
    shop.refuses("has its mind impulse units", shop.fit, "mind-impulse-units")
    shop.titan("I1").has_mind = False
    assert (shop.fit("mind-impulse-units"), shop.titan("I1").has_mind) == (120, True)


def test_a_stored_part_is_free_and_may_slow_its_titan(shop):
    shop.unfit("las-cannon 4", "I3")
    assert shop.fit("las-cannon 4") == 0
    assert shop.titan("I1").design.left_carapace == ["las-cannon 4"]
    speeds = [shop.forge.variant(shop.titan(name).design) for name in ("I1", "I3")]
    assert speeds == [("Death Bringer", (7, 14)), ("Night Gaunt", (10, 20))]


@pytest.mark.parametrize(
    ("part", "mount", "titan", "fault"),
    [
        ("auto-cannon 2", "right-arm", "I1", "lists a weapon twice"),
        ("las-cannon", "right-arm", "I1", "mixes weapons"),
        ("power-fist", None, "I1", "has no mount free for power-fist"),
        ("warp-missile", "left-arm", "I1", "takes a whole carapace mount"),
        ("void-shield", "left-arm", "I1", "does not carry void-shield on a mount"),
        ("cobra", None, "I2", "no room for another cobra"),
    ],
)
def test_a_part_goes_only_where_a_design_could_have_it(shop, part, mount, titan, fault):
    shop.refuses(fault, shop.fit, part, mount, titan)


def test_a_titan_has_six_shields_at_most(shop):
    assert [shop.fit("void-shield") for _ in range(3)] == [60, 120, 180]
    shop.refuses("has 6 void shields", shop.fit, "void-shield")


def test_nothing_is_bought_on_credit(shop):
    shop.refuses(
        "costs 1440 armoury points, and imperial has 1000",
        workshop.buy,
        shop.forge,
        shop.imperial,
        "nemesis-1440",
    )
    shop.imperial.armoury = 59
    shop.refuses("costs 60 armoury points", shop.fit, "void-shield")


def test_only_weapons_that_are_there_can_be_stripped(shop):
    shop.refuses("I1 has no las-cannon 2", shop.unfit, "las-cannon 2")
    shop.refuses("only weapons and missiles", shop.unfit, "cameleoline", "I2")


def test_a_device_is_no_cheaper_for_a_titan_that_has_been_stripped(shop):
    shop.unfit("las-cannon 4")
    assert shop.fit("cobra") == 100


def test_a_printed_speed_comes_back_with_the_printed_weapons(shop):
    workshop.buy(shop.forge, shop.imperial, "night-gaunt-360")
    shop.unfit("las-cannon 2", "I9")
    shop.fit("las-cannon 2", "right-arm", "I9")
    assert shop.forge.variant(shop.titan("I9").design) == ("Night Gaunt", (10, 20))


@pytest.mark.parametrize(
    ("extra", "honour", "dice", "granted"),
    [
        (99, 0, [3, 3], True),
        (99, 0, [2, 3], False),
        (100, 0, [3, 3], False),
        (599, 4, [3, 4], True),
        (600, 4, [3, 4], False),
    ],
)
def test_an_appeal_needs_6_with_honour_less_1_for_each_100(shop, extra, honour, dice, granted):
    shop.imperial.honour, shop.imperial.may_appeal = honour, True
    with shop.rolling(*dice) as forge:
        workshop.appeal(forge, shop.imperial, extra)
    assert shop.imperial.armoury == 1000 + extra * granted
    shop.refuses("one appeal after each battle", workshop.appeal, forge, shop.imperial, 1)


@pytest.mark.parametrize(
    ("experience", "skills"), [(19, 0), (20, 1), (29, 1), (30, 2), (40, 3), (50, 4)]
)
def test_skills_come_at_20_and_each_10_after(shop, experience, skills):
    crew = shop.crew("Ic1")
    crew.experience = experience
    for skill in list(Skill)[:skills]:
        workshop.train(shop.forge, shop.imperial, crew, skill)
    shop.refuses(
        f"which earn {skills} skills",
        workshop.train,
        shop.forge,
        shop.imperial,
        crew,
        Skill.NATURAL_LEADER,
    )


def test_fast_reactions_and_cobra_never_meet(shop):
    forge, order, fast = shop.forge, shop.imperial, Skill.FAST_REACTIONS
    shop.crew("Ic1").experience = shop.crew("Ic2").experience = 20
    workshop.train(forge, order, shop.crew("Ic1"), fast)
    shop.refuses("both COBRA and fast", shop.fit, "cobra")
    shop.refuses("both COBRA and fast", workshop.train, forge, order, shop.crew("Ic2"), fast)
    shop.refuses(
        "both COBRA and fast", workshop.assign, forge, order, shop.crew("Ic1"), shop.titan("I2")
    )


def test_crews_change_places(shop):
    workshop.assign(shop.forge, shop.imperial, shop.crew("Ic1"), shop.titan("I3"))
    assert (shop.crew("Ic1").titan, shop.crew("Ic3").titan) == ("I3", "I1")


def test_the_quartermaster_fits_spare_shields_and_devices_up_to_their_limits(shop):
    shop.imperial.stores = [*["void-shield"] * 4, "cobra", "cobra", "mind-impulse-units"]
    quartermaster.use_spares(shop.forge, shop.imperial)
    designs = [titan.design for titan in shop.imperial.titans[:3]]
    assert [design.shields for design in designs] == [6, 4, 3]
    assert [design.devices.count("cobra") for design in designs] == [1, 1, 1]
    assert (shop.imperial.stores, shop.imperial.armoury) == (["mind-impulse-units"], 1000)
