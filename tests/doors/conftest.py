import pytest


@pytest.fixture
def show(seated):
    """Prepare a door and put it in front of the party. Gives its card."""

    async def show(options, name="Crypt"):
        assert (await seated.type(seated.gm, f"/door add name:{name} {options}")).title
        return await seated.type(seated.gm, f"/door show name:{name}")

    return show
