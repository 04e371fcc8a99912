import pytest

from devnet.loopback import answer
from devnet.services.people import Person
from indexer.network.appview import Profile, get_follows, get_profiles, read_profile
from indexer.network.errors import Refused

AVATAR = "https://cdn.example.com/img/avatar/plain/did:plc:a/bafk@jpeg"
THUMBNAIL = "https://cdn.example.com/img/avatar_thumbnail/plain/did:plc:a/bafk@jpeg"
IN_FULL = Profile("ann.test", "Ann", THUMBNAIL, False)
HANDLE_ONLY = Profile("ann.test", None, None, False, labelled=True)


@pytest.fixture
def ann():
    return Person(did="did:plc:a", handle="Ann.test", display_name="Ann", avatar=AVATAR)


async def test_profiles_are_matched_by_did_in_calls_of_25(client, fake_network):
    people = [fake_network.add_account(f"p{n}") for n in range(60)]
    people[7].in_appview = False
    profiles = await get_profiles(client, [person.did for person in people])
    handles = {did: profile.handle for did, profile in profiles.items()}
    assert handles == {person.did: person.handle for person in people if person.in_appview}
    assert len(fake_network.appview.requests) == 3


@pytest.mark.parametrize(
    ("value", "how", "shown"),
    [
        (
            "!no-unauthenticated",
            {"by": "did:plc:a", "on_profile": True},
            Profile(*[None] * 3, False, labelled=True),
        ),
        ("!hide", {}, Profile(None, None, None, True, labelled=True)),
        ("!hide", {"on_profile": True}, HANDLE_ONLY),
        ("!hide", {"by": "did:plc:a"}, IN_FULL),
        ("!warn", {}, HANDLE_ONLY),
        ("!warn", {"by": "did:plc:a"}, IN_FULL),
        ("porn", {"on_profile": True}, Profile("ann.test", "Ann", None, False, labelled=True)),
        ("nudity", {}, IN_FULL),
    ],
)
def test_labels_are_applied(ann, value, how, shown):
    ann.label(value, **how)
    assert read_profile(ann.profile()) == shown


@pytest.mark.parametrize("ended", [{"neg": True}, {"exp": "2020-01-01T00:00:00Z"}])
def test_a_label_that_has_ended_is_not_applied(ann, ended):
    ann.label("!hide")
    ann.labels[0] |= ended
    assert read_profile(ann.profile()) == IN_FULL


@pytest.mark.parametrize("handle", ["handle.invalid", "<b>.test", "ann.test\n", None])
def test_a_handle_that_is_not_one_is_null(ann, handle):
    ann.handle = handle
    assert read_profile(ann.profile()).handle is None


@pytest.mark.parametrize("url", ["javascript:alert(1)", "http://example.com/a", f'{AVATAR}"', 5])
def test_an_avatar_must_be_a_plain_https_url(ann, url):
    ann.avatar = url
    assert read_profile(ann.profile()).avatar is None


def test_a_long_name_is_cut_between_graphemes(ann):
    ann.display_name = "e\u0301" * 100
    assert read_profile(ann.profile()).display_name == "e\u0301" * 64


async def test_a_broken_name_is_cleaned_and_spoils_nothing(client, fake_network):
    async def broken(_):
        name = rb"A\u0000n\ud83dn\n\u202e<b>"
        return answer(b'{"profiles":[{"did":"did:plc:a","displayName":"%s"},{"did":[]}]}' % name)

    fake_network.appview.hook = broken
    assert (await get_profiles(client, ["did:plc:a"]))["did:plc:a"].display_name == "Ann <b>"


async def test_follows_are_paged_up_to_the_limit(client, alice):
    alice.follows = [f"did:plc:{n}" for n in range(350)]
    assert await get_follows(client, alice.handle) == alice.follows
    assert await get_follows(client, alice.did, limit=120) == alice.follows[:120]
    with pytest.raises(Refused):
        await get_follows(client, "nobody.test")


async def test_an_empty_page_of_follows_is_not_the_end_but_endless_ones_are(client, fake_network):
    async def thin(request):
        page = int(request.query.get("cursor", 0))
        follows = [{"did": "did:plc:b"}] if page == 3 else []
        return answer({"follows": follows, "cursor": str(page + 1)})

    fake_network.appview.hook = thin
    assert await get_follows(client, "did:plc:a") == ["did:plc:b"]
