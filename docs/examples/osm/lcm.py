"""Render an App as OSM's lifecycle manager would. It needs Python 3.9, and only its standard library.

Usage: lcm.py URL REPOS OKA OPERATION MODEL VARIABLES SECRETS
"""
import asyncio
import json
import logging
import shutil
import sys
import urllib.error
import urllib.request
from pathlib import Path, PurePosixPath

ATTEMPTS = 5
log = logging.getLogger("lcm")


class RenderError(Exception):
    """krmd refused the App. The message holds no value, so it can go into the operation's status."""


def post(url, request):
    try:
        with urllib.request.urlopen(url, json.dumps(request).encode(), timeout=60) as response:
            return response.status, response.headers, json.load(response)
    except urllib.error.HTTPError as refusal:
        return refusal.code, refusal.headers, json.load(refusal)


async def render_app(url, request):
    """Call krmd without blocking the event loop. The call changes nothing, so it is safe to repeat."""
    for attempt in range(1, ATTEMPTS + 1):
        status, headers, answer = await asyncio.to_thread(post, url + "/v1/render-app", request)
        if status == 200:
            return answer
        if status != 503 or attempt == ATTEMPTS:
            raise RenderError(answer["message"])
        await asyncio.sleep(int(headers.get("Retry-After", 1)))


def read_manifests(repos, folders):
    # The files travel as text, never as parsed YAML, so their comments and line ends survive.
    paths = [path for folder in folders for path in folder.rglob("*") if path.suffix.lower() in (".yaml", ".yml", ".json") and path.is_file()]
    return {"/repos/" + path.relative_to(repos).as_posix(): path.read_bytes().decode() for path in paths}


def on_disk(repos, name):
    """The model comes from a user, so refuse a path that leads out of the clones, also through a link."""
    path = (repos / PurePosixPath(name).relative_to("/repos")).resolve()
    if repos not in path.parents:
        raise RenderError(f"{name} is outside the repositories")
    if repos / PurePosixPath(name).relative_to("/repos") != path:
        raise RenderError(f"{name} leads through a link")
    return path


def write(repos, answer):
    cleared = [on_disk(repos, name) for name in answer["cleared"]]
    files = {on_disk(repos, name): text for name, text in answer["files"].items()}
    for folder in cleared:
        if folder.exists():
            shutil.rmtree(folder)
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())


async def apply_app(url, repos, oka, operation, model, variables, secrets):
    """Bring the clones up to date, and return the Flux Kustomizations to wait for after the push."""
    repos = Path(repos).resolve()
    request = {"operation": operation, "model": model, "variables": variables, "secrets": secrets}
    locations = await render_app(url, {**request, "locationsOnly": True})
    # With the present output, krmd can keep a Secret whose values are not given.
    folders = [repos / oka] + [on_disk(repos, name) for name in locations["targets"]]
    files = await asyncio.to_thread(read_manifests, repos, folders)
    answer = await render_app(url, {**request, "files": files})
    for warning in answer["warnings"]:
        log.warning(warning)
    await asyncio.to_thread(write, repos, answer)
    return answer["kustomizations"]


def main(url, repos, oka, operation, *inputs):
    model, variables, secrets = (Path(name).read_bytes() for name in inputs)
    try:
        kustomizations = asyncio.run(apply_app(url, repos, oka, operation, model.decode(), json.loads(variables), json.loads(secrets)))
    except RenderError as error:
        sys.exit(str(error))
    for kustomization in kustomizations:
        print("wait for {namespace}/{name}".format(**kustomization))


if __name__ == "__main__":
    main(*sys.argv[1:])
