"""What can be checked of the Helm chart with no cluster: it is linted, rendered, and its container's command is run."""

import base64
import json
import re
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from ruamel.yaml import YAML

from rolecast.cli.server.server import _DRAIN_S
from rolecast.store.db.schema import open_to_read
from rolecast.store.queries.spend import spent_since
from support.gateway import HELLO, SMALL_LARGE, config_for, wait_for
from support.programs import program

ROOT = Path(__file__).parents[2]
CHART = ROOT / "deploy/helm/rolecast"
EXAMPLE = {
    "image": "rolecast:1",
    "existingSecret": "keys",
    "config": (ROOT / "deploy/rolecast/rolecast.yaml").read_text(),
}
SQLITE = {"database": "sqlite", "replicas": 1}


def helm(verb, values, *options):
    command = [program("helm", ROOT / ".venv-helm/bin"), verb, CHART, "--values", "-", *options]
    return subprocess.run(command, input=json.dumps(values), capture_output=True, text=True)


def render(values, *options):
    """The chart's objects by kind."""
    result = helm("template", values, *options)
    assert result.returncode == 0, result.stderr
    return {each["kind"]: each for each in YAML(typ="safe").load_all(result.stdout) if each}


def pod_of(objects):
    pod = objects["Deployment"]["spec"]["template"]["spec"]
    return pod, pod["containers"][0]


def test_it_passes_the_linter():
    result = helm("lint", EXAMPLE | SQLITE | {"secrets": {"A": "b"}, "serviceMonitor": {"enabled": True}}, "--strict")
    assert result.returncode == 0, result.stdout


def test_its_objects_fit_each_other_the_image_and_the_gateway():
    monitor = {"enabled": True, "labels": {"release": "monitoring"}}
    objects = render(EXAMPLE | {"workers": 3, "serviceMonitor": monitor, "nodeSelector": {"pool": "a"}})
    (pod, container), deployment = pod_of(objects), objects["Deployment"]["spec"]

    assert objects.keys() == {"ConfigMap", "Deployment", "Service", "PodDisruptionBudget", "ServiceMonitor"}
    labels = deployment["template"]["metadata"]["labels"]
    assert labels == objects["Service"]["spec"]["selector"] == deployment["selector"]["matchLabels"]
    assert labels == objects["PodDisruptionBudget"]["spec"]["selector"]["matchLabels"]
    monitor = objects["ServiceMonitor"]
    assert monitor["spec"]["selector"]["matchLabels"].items() <= objects["Service"]["metadata"]["labels"].items()
    assert monitor["metadata"]["labels"]["release"] == "monitoring"
    job = monitor["spec"]["endpoints"][0]["relabelings"][0]["replacement"]
    assert f'up{{job="{job}"}}' in (ROOT / "dashboards/alerts.yml").read_text()

    pause = int(container["lifecycle"]["preStop"]["exec"]["command"][1])
    assert pod["terminationGracePeriodSeconds"] >= pause + _DRAIN_S + 30
    assert container["resources"]["limits"] == {"memory": "4096Mi"}
    assert pod["securityContext"]["runAsNonRoot"]
    assert f"\nUSER {pod['securityContext']['runAsUser']}:" in (ROOT / "Dockerfile").read_text()
    assert (container["envFrom"], pod["nodeSelector"]) == ([{"secretRef": {"name": "keys"}}], {"pool": "a"})


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"database": "sqlite"}, "Several replicas cannot share SQLite"),
        ({"secrets": {"DATABASE_URL": "sqlite:////data/a.db"}}, "Each pod would have its own SQLite file"),
        (SQLITE | {"env": [{"name": "DATABASE_URL", "value": "postgresql://db"}]}, "the chart sets DATABASE_URL"),
        ({"existingSecret": "", "secrets": {"KEYS": "a"}}, "Add PostgreSQL's address"),
        ({"existingSecret": ""}, "needs its keys"),
        ({"image": ""}, "Set `image`"),
        ({"config": "rolecast.yaml"}, "must be the text of rolecast.yaml"),
        ({"config": "agents: {}"}, "Write `database: ${DATABASE_URL}`"),
        ({"config": "database: ${DATABASE_URL}\nagents: {a: {}, b: 1}"}, "needs `client_keys_env`"),
        ({"files": {"evals/cases.csv": "a"}}, 'Rename "evals/cases.csv"'),
        ({"files": {"cases.csv": "a" * 2**20}}, "exceed a ConfigMap's 1 MiB"),
        ({"replicaCount": 3}, "replicaCount"),
    ],
)
def test_values_that_cannot_work_are_refused(values, message):
    result = helm("template", EXAMPLE | values)
    assert result.returncode != 0
    assert message in result.stderr


def project(config_map, folder):
    """Writes a ConfigMap as the kubelet does: each file is a link through `..data`, which is swapped in one step."""
    files = {name: text.encode() for name, text in config_map["data"].items()}
    files |= {name: base64.b64decode(data) for name, data in config_map["binaryData"].items()}
    version = Path(tempfile.mkdtemp(prefix="..", dir=folder))
    for name, content in files.items():
        (version / name).write_bytes(content)
        with suppress(FileExistsError):
            (folder / name).symlink_to(f"..data/{name}")
    (folder / "..data_tmp").symlink_to(version.name)
    (folder / "..data_tmp").replace(folder / "..data")


def environment_of(objects, root):
    """The container's variables and no others, with the paths of its mounts moved below `root`."""
    container, secret = pod_of(objects)[1], objects["Secret"]
    assert container["envFrom"] == [{"secretRef": {"name": secret["metadata"]["name"]}}]
    mounts = "|".join(mount["mountPath"] for mount in container["volumeMounts"])
    variables = {name: base64.b64decode(value).decode() for name, value in secret["data"].items()}
    variables |= {each["name"]: re.sub(f"({mounts})/", rf"{root}\1/", each["value"]) for each in container["env"]}
    return variables | {"PATH": str(Path(sys.executable).parent), "HOME": f"{root}/data", "TMPDIR": f"{root}/tmp"}


def test_the_rendered_container_serves_passes_its_probes_reloads_and_stops(provider, tmp_path, database_url):
    is_sqlite = database_url.startswith("sqlite")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    spec = {"dataset": "cases.csv", "url": f"{provider.url}/agent", "budget_usd": 1, "encoding": "windows-1252"}
    auth = {"client_keys_env": "KEYS", "admins": {"ops": {"keys_env": "OPS"}}}
    secrets = {"KEYS": "client-key-0123", "OPS": "ops-key-0123", "MOCK_KEY": "provider-key-0123"}
    storage = SQLITE if is_sqlite else {"workers": 2, "secrets": secrets | {"DATABASE_URL": database_url}}
    cases = "input,expected\r\ncafé,coffee\r\n".encode("windows-1252")
    (tmp_path / "cases.csv").write_bytes(cases)

    def rendered(hold):
        config = config_for(provider, eval=spec, hold=hold) | {"database": "${DATABASE_URL}", "auth": auth}
        text = "\ufeff# Saved on Windows, with {{ braces }} and é.\n" + json.dumps(config, indent=1)
        (tmp_path / "given.yaml").write_text(text, encoding="utf-8", newline="\r\n")
        files = f"config={tmp_path}/given.yaml,files.cases\\.csv={tmp_path}/cases.csv"
        return render({"image": "rolecast:1", "port": port, "secrets": secrets} | storage, "--set-file", files)

    objects, changed = rendered(SMALL_LARGE), rendered(SMALL_LARGE | {"solver": "small"})
    (pod, container), root = pod_of(objects), tmp_path / "pod"
    assert objects["Deployment"]["spec"]["strategy"]["type"] == ("Recreate" if is_sqlite else "RollingUpdate")
    assert changed["Deployment"] == objects["Deployment"], "a new config must not restart the pods"
    volumes, folders = {each["name"]: each for each in pod["volumes"]}, {}
    assert volumes["config"]["configMap"] == {"name": objects["ConfigMap"]["metadata"]["name"]}
    if is_sqlite:
        claim = objects["PersistentVolumeClaim"]["metadata"]["name"]
        assert volumes["data"]["persistentVolumeClaim"]["claimName"] == claim
    for mount in container["volumeMounts"]:
        assert "subPath" not in mount
        folders[mount["name"]] = root / mount["mountPath"].lstrip("/")
        folders[mount["name"]].mkdir(parents=True)
    project(objects["ConfigMap"], folders["config"])
    assert (folders["config"] / "cases.csv").read_bytes() == cases
    ports = {each["name"]: each["containerPort"] for each in container["ports"]}

    process = subprocess.Popen(container["command"], env=environment_of(objects, root), cwd=folders["data"])
    http = httpx.Client(timeout=30, verify=False, trust_env=False)

    def passes(probe):
        assert process.poll() is None
        get = container[probe]["httpGet"]
        with suppress(httpx.ConnectError):  # The kubelet sends no key, and names the pod by its address.
            url = f"http://127.0.0.1:{ports[get['port']]}{get['path']}"
            return http.get(url, headers={"host": "pod.invalid"}).status_code == 200

    def solver():
        body, headers = {"model": "research/solver", "messages": HELLO}, {"x-api-key": secrets["KEYS"]}
        http.post(f"http://127.0.0.1:{port}/v1/chat/completions", json=body, headers=headers).raise_for_status()
        return provider.received[-1].body["model"]

    try:
        wait_for(lambda: passes("startupProbe"), 120)
        assert passes("readinessProbe")
        assert passes("livenessProbe")
        assert solver() == "large"
        project(changed["ConfigMap"], folders["config"])
        wait_for(lambda: solver() == "small")
        process.terminate()
        assert process.wait(60) == 0
    finally:
        http.close()
        process.kill()
    assert (folders["data"] / "rolecast.db").exists() == is_sqlite
    stored = f"sqlite:///{folders['data']}/rolecast.db" if is_sqlite else database_url
    with open_to_read(stored) as database:
        assert spent_since(database, "research", "live", 0) > 0
    assert {path.name for path in folders["config"].glob("[!.]*")} == {"rolecast.yaml", "cases.csv"}
