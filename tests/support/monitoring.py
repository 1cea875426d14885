"""A private Prometheus and Alertmanager on loopback, run from the files in dashboards/."""

import json
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
from ruamel.yaml import YAML

from .gateway import wait_for
from .programs import program

DASHBOARDS = Path(__file__).parents[2] / "dashboards"


def shipped(name):
    return YAML(typ="safe").load(DASHBOARDS / name)


def rules():
    return [rule for group in shipped("alerts.yml")["groups"] for rule in group["rules"]]


class Prometheus:
    def __init__(self, http):
        self._http = http

    def get(self, path, **parameters):
        response = self._http.get(f"/api/v1/{path}", params=parameters)
        assert response.status_code == 200, (parameters, response.text)
        return response.json()["data"]

    def query(self, expression):
        return self.get("query", query=expression)["result"]


@contextmanager
def monitoring(folder, gateway_url, webhook_url):
    """Gives a Prometheus whose alerts go to the webhook. Only addresses and waits differ from the shipped examples."""
    routing = shipped("alertmanager.yml")
    routing["route"]["group_wait"] = "0s"
    routing["receivers"][0]["webhook_configs"][0]["url"] = webhook_url
    alone = ("--cluster.listen-address=", "--storage.path=alerts")
    with _server("prometheus-alertmanager", folder, routing, *alone) as alertmanager:
        config = shipped("prometheus.yml")
        config["global"] = {"scrape_interval": "500ms", "evaluation_interval": "500ms"}
        config["rule_files"] = [str(DASHBOARDS / name) for name in config["rule_files"]]
        config["alerting"]["alertmanagers"][0]["static_configs"] = [
            {"targets": [alertmanager.base_url.netloc.decode()]}
        ]
        config["scrape_configs"][0]["static_configs"] = [{"targets": [gateway_url.removeprefix("http://")]}]
        with _server("prometheus", folder, config, "--storage.tsdb.path=samples") as http:
            yield Prometheus(http)


@contextmanager
def _server(name, folder, config, *flags):
    command = [program(name), f"--config.file={name}.yml", "--web.listen-address=127.0.0.1:0", *flags]
    (folder / f"{name}.yml").write_text(json.dumps(config))
    log = folder / f"{name}.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)

    def address():
        assert process.poll() is None, log.read_text()
        return re.search(r'msg="Listening on".* address=(\S+)\s', log.read_text())

    try:
        with httpx.Client(base_url=f"http://{wait_for(address)[1]}", timeout=30) as http:
            wait_for(lambda: http.get("/-/ready").is_success)
            yield http
    finally:
        process.kill()
        process.wait()
