"""A small character of our own, in the shape GCS saves."""


def sheet(*, st=14, fp_current=12, **changes):
    values = {"st": st, "dx": 12, "iq": 10, "ht": 12, "will": 11, "per": 11, "vision": 13}
    return {
        "version": 5,
        "profile": {"name": "Hero"},
        "attributes": [
            *({"attr_id": key, "adj": 99, "calc": {"value": n}} for key, n in values.items()),
            {"attr_id": "separator"},
            {"attr_id": "fp", "calc": {"value": 12, "current": fp_current}},
        ],
        "skills": [
            {"name": "Stealth", "calc": {"level": 13, "rsl": "DX+1"}},
            {"name": "Unusable"},
            {
                "name": "Burglary",
                "children": [
                    {"name": "Forced Entry", "points": 1, "calc": {"level": 14, "rsl": "DX+2"}},
                    {"name": "Hidden Lore", "specialization": "Demons", "calc": {"level": 9}},
                ],
            },
        ],
        "calc": {"lifting_st_bonus": 2},
    } | changes


def skill(name, level, **more):
    return {"name": name, "calc": {"level": level}} | more


def weapon(usage, level, damage, *, ranged=False, **calc):
    calc |= {"level": level, "damage": damage}
    return {"id": "W1" if ranged else "w1", "usage": usage, "calc": calc}


def gear(description, *weapons, weight="0 lb", equipped=True):
    calc = {"extended_weight": weight}
    return {"description": description, "equipped": equipped, "weapons": weapons, "calc": calc}


def armed():
    """The same character, with more to roll."""
    return sheet(
        calc={"swing": "2d", "thrust": "1d", "basic_lift": "39 lb", "dodge": [9, 8, 7, 6, 5]},
        skills=[
            skill("Axe/Mace", 14, difficulty="dx/a"),
            skill("Climbing", 13, difficulty="dx/a"),
            skill("Fast-Draw", 13, specialization="Knife"),
            skill("Fast-Draw", 13, specialization="Arrow"),
            skill("Fast-Talk", 11, difficulty="iq/a"),
            skill("First Aid", 12, tech_level="3"),
            skill("Guns", 15, specialization="Pistol", tech_level="8"),
            skill("Karate Art", 10),
            skill("Light", 9),
            skill("Lockpicking", 12, difficulty="iq/a"),
            skill("Parry Missile Weapons", 8),
            skill("Traps", 13, difficulty="iq/a"),
        ],
        spells=[skill("Light", 14, difficulty="iq/h")],
        traits=[
            {"name": "Natural Attacks", "weapons": [weapon("Punch", 12, "1d-1 cr", parry="9")]}
        ],
        equipment=[
            gear(
                "Axe",
                weapon("Swung", 14, "2d+2 cut", parry="10U"),
                weapon("Thrown", 11, "2d+3 cut", ranged=True),
                weight="30 lb",
            ),
            gear("Pick", weapon("Swung", 13, "3d imp", parry="No"), weight="10 lb"),
            gear("Shield", weapon("Bash", 12, "1d cr", block="11")),
            gear("Maul", weapon("Swung", 9, "4d cr", parry="13"), equipped=False),
        ],
    )
