"""An overlay as kustomize renders it, and what Kubernetes would make of it."""

import base64
import functools
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH; .ci/run shows how to get it")


@functools.cache
def rendered(overlay):
    command = [program("kustomize"), "build", ROOT / "deploy/k8s/overlays" / overlay]
    return list(yaml.safe_load_all(subprocess.check_output(command)))


def selects(selector, labels):
    terms = selector.get("matchExpressions", [])
    assert all(term["operator"] == "In" for term in terms)
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        labels.get(term["key"]) in term["values"] for term in terms
    )


class Overlay:
    """`secrets` are those that its user is told to create: a name, then keys and values."""

    def __init__(self, name):
        self.objects = rendered(name)
        self.config_maps = {
            name: dict(o.get("data", {})) for name, o in self.all("ConfigMap").items()
        }
        [self.settings] = (files for files in self.config_maps.values() if "ari.toml" in files)
        self.secrets = {
            name: {key: base64.b64decode(text).decode() for key, text in secret["data"].items()}
            for name, secret in self.all("Secret").items()
        }
        self.pods = {name: o["spec"]["template"] for name, o in self.all("Deployment").items()}
        for name, job in self.all("CronJob").items():
            self.pods[name] = job["spec"]["jobTemplate"]["spec"]["template"]
        for name, stateful in self.all("StatefulSet").items():
            for number in range(stateful["spec"].get("replicas", 1)):
                self.pods[f"{name}-{number}"] = stateful["spec"]["template"]

    def all(self, kind):
        return {o["metadata"]["name"]: o for o in self.objects if o["kind"] == kind}

    def labels(self, pod):
        return self.pods[pod]["metadata"]["labels"]

    def with_role(self, role):
        return [pod for pod in self.pods if self.labels(pod)["role"] == role]

    def containers(self, pod):
        return {container["name"]: container for container in self.pods[pod]["spec"]["containers"]}

    def hosts(self):
        """The pod behind each name in the namespace's DNS."""
        hosts = {}
        for name, service in self.all("Service").items():
            selector = {"matchLabels": service["spec"]["selector"]}
            for pod in (pod for pod in self.pods if selects(selector, self.labels(pod))):
                hosts.setdefault(name, pod)
                if service["spec"].get("clusterIP") == "None":
                    hosts[f"{pod}.{name}"] = pod
        return hosts

    def environment(self, pod, container):
        variables = {}
        for source in container.get("envFrom", []):
            if reference := source.get("secretRef"):
                variables |= self._secret(reference["name"], reference.get("optional"))
            else:
                variables |= self.config_maps[source["configMapRef"]["name"]]
        for variable in container.get("env", []):
            match variable:
                case {"value": text}:
                    variables[variable["name"]] = expanded(text, variables)
                case {"valueFrom": {"secretKeyRef": {"name": name, "key": key}}}:
                    variables[variable["name"]] = self.secrets[name][key]
                case _:
                    assert variable["valueFrom"] == {"fieldRef": {"fieldPath": "metadata.name"}}
                    variables[variable["name"]] = pod
        return variables

    def files(self, volume):
        if reference := volume.get("secret"):
            files = self._secret(reference["secretName"], reference.get("optional"))
            items = reference.get("items") or [{"key": key, "path": key} for key in files]
            return {item["path"]: files[item["key"]] for item in items if files}
        return self.config_maps[volume["configMap"]["name"]] if "configMap" in volume else {}

    def allows(self, source, target, port):
        """Whether the network policies let one pod connect to another."""
        leaves = self._passes("egress", "to", source, target, port)
        return leaves and self._passes("ingress", "from", target, source, port)

    def _passes(self, direction, peers, pod, other, port):
        def admits(rule):
            return port in [allowed["port"] for allowed in rule["ports"]] and any(
                "podSelector" in peer and selects(peer["podSelector"], self.labels(other))
                for peer in rule.get(peers, [{"podSelector": {}}])
            )

        policies = [
            spec
            for spec in (policy["spec"] for policy in self.all("NetworkPolicy").values())
            if direction.title() in spec["policyTypes"]
            and selects(spec["podSelector"], self.labels(pod))
        ]
        return not policies or any(admits(r) for spec in policies for r in spec.get(direction, []))

    def _secret(self, name, optional):
        return self.secrets.get(name, {}) if optional else self.secrets[name]


def expanded(text, variables):
    return re.sub(r"\$\((\w+)\)", lambda found: variables.get(found[1], found[0]), text)
