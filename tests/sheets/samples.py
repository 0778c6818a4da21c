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
