"""Render the application in one call. Usage: render.py URL < list.yaml"""
import json
import sys
import urllib.error
import urllib.request


def run(url, resource_list, steps):
    body = json.dumps({"resourceList": resource_list, "steps": steps}).encode()
    try:
        with urllib.request.urlopen(url + "/v1/run", body, timeout=60) as response:
            answer = json.load(response)
    except urllib.error.HTTPError as refusal:
        sys.exit(json.load(refusal)["message"])
    for warning in answer["warnings"]:
        print("warning:", warning, file=sys.stderr)
    return answer["resourceList"]


def application(name, namespace):
    values = name + "-values"
    edits = [
        {"update": {"path": "$.spec.path", "value": "./apps/" + name}},
        {"merge": {"path": "$.spec", "value": {"wait": True, "prune": True, "targetNamespace": namespace}}},
        {"append": {"path": "$.spec.components", "value": "../monitoring", "unique": True}},
        {"merge": {"path": "$.metadata.labels", "value": {"team": "core"}}},
        {"helmValues": {"name": name, "values": {"replicas": 2},
                        "valuesFrom": [{"kind": "ConfigMap", "name": values}, {"kind": "Secret", "name": values}]}},
    ]
    target = {"selector": {"kind": "Kustomization", "name": name}, "requireMatch": True}
    generated = {"name": values, "namespace": namespace}
    return [
        {"substitute": {"variables": {"APPNAME": name}}},
        {"patch": {"edits": [target | edit for edit in edits]}},
        {"configMap": generated | {"data": {"values.yaml": "logLevel: info\n"}, "filename": "values.yaml"}},
        {"secret": generated | {"data": {"values.yaml": "password: example\n"}, "filename": "secret.yaml"}},
    ]


# The list travels as bytes and text, never as parsed YAML, so its comments and line ends survive.
result = run(sys.argv[1], sys.stdin.buffer.read().decode(), application("upf", "core"))
sys.stdout.buffer.write(result.encode())
