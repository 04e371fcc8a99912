"""POSTs to a running service, in the two shapes that the tests need."""


def poster(service):
    """The `post` that `play_run` takes: the JSON of an answer that must be a 200."""

    async def post(path, body):
        async with service.http.post(path, json=body) as response:
            assert response.status == 200, f"POST {path}: {response.status} {await response.text()}"
            return await response.json()

    return post


async def status_of(service, path, body):
    async with service.http.post(path, json=body) as response:
        if response.status != 200:
            assert set(await response.json()) == {"error", "message"}
        return response.status
