"""Call krmd as OSM's lifecycle manager would. It needs Python 3.9, and only its standard library."""
import argparse
import asyncio
import json
import logging
import shutil
import sys
import urllib.error
import urllib.request
from pathlib import Path, PurePosixPath

ATTEMPTS = 5
OPERATIONS = Path(__file__).parent / "operations"
# This is sent in the place of a file's content. krmd then skips the file with a warning, or refuses it if it is a manifest.
NO_TEXT = "\0"
log = logging.getLogger("lcm")


class Refused(Exception):
    """Nothing was written. The message holds no value, so it can go into the operation's status."""


def post(url, request):
    try:
        with urllib.request.urlopen(url, json.dumps(request).encode(), timeout=60) as response:
            return response.status, response.headers, json.load(response)
    except urllib.error.HTTPError as refusal:
        return refusal.code, refusal.headers, json.load(refusal)


async def call(url, request):
    """Call krmd without blocking the event loop. A call changes nothing, so it is safe to repeat."""
    for attempt in range(1, ATTEMPTS + 1):
        status, headers, answer = await asyncio.to_thread(post, url, request)
        if status == 200:
            return answer
        if status != 503 or attempt == ATTEMPTS:
            raise Refused(answer["message"])
        await asyncio.sleep(int(headers.get("Retry-After", 1)))


def on_disk(repos, name):
    """Names come from users, so refuse a path that leads out of the clones, also through a link."""
    path = (repos / name).resolve()
    if repos not in path.parents:
        raise Refused(f"{name} is outside the repositories")
    if path != repos / name:
        raise Refused(f"{name} leads through a link or a ..")
    return path


def in_model(repos, name):
    """Return the place of a path as a model spells it, where the clones are in /repos."""
    if not PurePosixPath(name).is_relative_to("/repos"):
        raise Refused(f"{name} is outside the repositories")
    return on_disk(repos, PurePosixPath(name).relative_to("/repos"))


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file() or path.is_symlink())


def is_hidden(folder, path):
    return any(part.startswith(".") for part in path.relative_to(folder).parts)


def is_manifest(path):
    return path.suffix.lower() in (".yaml", ".yml", ".json") or path.name == "Kustomization"


def read_texts(repos, folders):
    """Files travel as text, never as parsed YAML, so their comments and line ends survive."""
    texts = {}
    for folder in folders:
        for path in files_in(folder):
            name = "/repos/" + path.relative_to(repos).as_posix()
            # A link could bring any file of this machine into Git.
            if path.is_symlink() or is_hidden(folder, path):
                texts[name] = NO_TEXT
                continue
            try:
                texts[name] = path.read_bytes().decode()
            except UnicodeDecodeError:
                texts[name] = NO_TEXT
    return texts


def read_folder(repos, folder):
    """Return the bytes of the files that are not hidden, by their names in the folder."""
    paths = [on_disk(repos, path) for path in files_in(folder) if not is_hidden(folder, path)]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write(removed, files):
    for path in removed:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


async def apply_app(url, repos, oka, operation, model, variables, secrets, previous_model=None):
    """Bring the clones up to date with an App, and return the Flux Kustomizations to wait for after the push."""
    repos = Path(repos).resolve()
    request = {"operation": operation, "model": model, "variables": variables, "secrets": secrets}
    if previous_model is not None:
        request["previousModel"] = previous_model
    locations = await call(url + "/v1/render-app", {**request, "locationsOnly": True})
    # With the present output, krmd can keep a Secret whose values are not given.
    folders = [on_disk(repos, oka)] + [in_model(repos, name) for name in locations["targets"]]
    texts = await asyncio.to_thread(read_texts, repos, folders)
    answer = await call(url + "/v1/render-app", {**request, "files": texts})
    for warning in answer["warnings"]:
        log.warning(warning)
    cleared = [in_model(repos, name) for name in answer["cleared"]]
    files = {in_model(repos, name): text.encode() for name, text in answer["files"].items()}
    await asyncio.to_thread(write, cleared, files)
    return answer["kustomizations"]


async def run_operation(url, repos, operation, parameters, target, templates=None):
    """Run one of the operations on the folder target, or on a folder of templates with the result going to target."""
    repos = Path(repos).resolve()
    target = on_disk(repos, target)
    source = on_disk(repos, templates) if templates else target
    inputs = await asyncio.to_thread(read_folder, repos, source)
    if templates and not inputs:
        raise Refused(f"{templates} holds no templates")
    answer = await call(url + "/v1/run", {
        "pipeline": (OPERATIONS / f"{operation}.yaml").read_text(encoding="utf-8"),
        "parameters": parameters,
        "files": [{"name": name, "text": data.decode(), "optional": True} for name, data in inputs.items() if is_manifest(Path(name))],
    })
    for warning in answer["warnings"]:
        log.warning(warning)
    # The answer has only the files that changed, so the other templates are copied as they are.
    result = inputs if templates else {}
    result.update({file["name"]: file["text"].encode() for file in answer["files"]})
    emptied = [file["name"] for file in answer["files"] if file["emptied"]]
    files = {on_disk(repos, target / name): data for name, data in result.items() if name not in emptied}
    removed = [] if templates else [on_disk(repos, target / name) for name in emptied]
    await asyncio.to_thread(write, removed, files)


def json_file(name):
    return json.loads(Path(name).read_bytes())


def model_file(name):
    """A model may be a dictionary, as OSM holds it, or a text."""
    return json_file(name) if name.endswith(".json") else Path(name).read_bytes().decode()


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url")
    parser.add_argument("repos")
    commands = parser.add_subparsers(required=True, metavar="{app,run}")
    app = commands.add_parser("app", help="render an App")
    app.set_defaults(function=apply_app)
    app.add_argument("oka")
    app.add_argument("operation", choices=["create", "update", "delete"])
    app.add_argument("model", type=model_file)
    app.add_argument("variables", type=json_file)
    app.add_argument("secrets", type=json_file)
    app.add_argument("previous_model", type=model_file, nargs="?")
    run = commands.add_parser("run", help="run another operation")
    run.set_defaults(function=run_operation)
    run.add_argument("operation", choices=sorted(path.stem for path in OPERATIONS.glob("*.yaml")))
    run.add_argument("parameters", type=json_file)
    run.add_argument("target")
    run.add_argument("templates", nargs="?")
    return vars(parser.parse_args())


def main():
    arguments = parse_arguments()
    function = arguments.pop("function")
    try:
        kustomizations = asyncio.run(function(**arguments))
    except Refused as error:
        sys.exit(str(error))
    for kustomization in kustomizations or []:
        print("wait for {namespace}/{name}".format(**kustomization))


if __name__ == "__main__":
    main()
