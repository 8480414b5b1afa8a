"""What can be told from the manifests without running them."""

import os
import re

import kubernetes_validate
import pytest
import yaml

from ari.services import SERVICES
from ari_common.runtime.settings.loading import TYPES, load_settings, variable
from ari_common.runtime.worker import DRAIN_SECONDS
from ari_sources.files.limits import MAX_WORKBOOK_MEMORY
from tests.deploy.manifests import ROOT, Overlay


@pytest.fixture(params=["demo", "production"])
def overlay(request):
    return Overlay(request.param)


def secrets_of(overlay, pod):
    """Their names, without the hash that kustomize adds."""
    found = re.findall(
        r"secret(?:Key)?Ref:\s+(?:key: .*\s+)?name: (\S+)|secretName: (\S+)",
        yaml.dump(overlay.pods[pod]),
    )
    return {re.sub(r"-\w{10}$", "", a or b) for a, b in found}


def test_every_object_fits_the_schema_of_kubernetes(overlay):
    for thing in overlay.objects:
        kubernetes_validate.validate(thing, "1.34", strict=True)


def test_each_service_has_a_deployment_with_time_to_stop(overlay):
    assert set(overlay.with_role("service")) == set(SERVICES)
    for name in SERVICES:
        assert overlay.containers(name)["ari"]["command"] == ["ari", "serve", name]
        assert overlay.pods[name]["spec"]["terminationGracePeriodSeconds"] >= DRAIN_SECONDS + 10


def test_every_pod_is_restricted_and_bounded(overlay):
    for name, pod in overlay.pods.items():
        assert pod["spec"]["securityContext"]["runAsNonRoot"], name
        assert pod["spec"]["securityContext"]["seccompProfile"] == {"type": "RuntimeDefault"}
        assert pod["spec"]["automountServiceAccountToken"] is False
        for container in pod["spec"]["containers"]:
            assert container["resources"]["limits"]["memory"]
            assert container["securityContext"] == {
                "allowPrivilegeEscalation": False,
                "readOnlyRootFilesystem": True,
                "capabilities": {"drop": ["ALL"]},
            }


def test_the_imports_component_gives_processor_alone_a_volume_and_the_memory(tmp_path):
    k8s = os.path.relpath(ROOT / "deploy/k8s", tmp_path.resolve())
    parts = {"resources": [f"{k8s}/overlays/production"]}
    parts["components"] = [f"{k8s}/components/imports"]
    (tmp_path / "kustomization.yaml").write_text(yaml.dump(parts))
    plain, overlay = Overlay("production"), Overlay(tmp_path.resolve())
    processor = overlay.containers("processor")["ari"]
    volumes = {volume["name"]: volume for volume in overlay.pods["processor"]["spec"]["volumes"]}

    assert [pod for pod in plain.pods if plain.pods[pod] != overlay.pods[pod]] == ["processor"]
    kubernetes_validate.validate(overlay.all("Deployment")["processor"], "1.34", strict=True)
    mounts = {mount["mountPath"]: mount for mount in processor["volumeMounts"]}
    assert mounts["/imports"]["readOnly"]
    assert volumes[mounts["/imports"]["name"]]["persistentVolumeClaim"]["claimName"] == "imports"
    assert "emptyDir" in volumes[mounts["/tmp"]["name"]]
    gibibytes = int(processor["resources"]["limits"]["memory"].removesuffix("Gi"))
    assert gibibytes * 2**30 > 1.5 * (10**9 + MAX_WORKBOOK_MEMORY)


def test_a_secret_goes_only_to_the_pods_that_need_it(overlay):
    def holders(secret):
        return {pod for pod in overlay.pods if secret in secrets_of(overlay, pod)} - servers

    servers = set(overlay.with_role("server"))
    assert holders("database-writer") == {"loader", "admin"}
    assert holders("nats-admin") == {"admin"}
    assert holders("domain") == {"discovery", "processor"}
    assert holders("model") == {"enricher", "quota"}
    assert "operator" not in holders("nats-services")
    assert overlay.all("Deployment")["admin"]["spec"]["replicas"] == 0


def test_production_holds_no_secret_and_the_manual_lists_those_it_refers_to():
    production = Overlay("production")
    manual = (ROOT / "docs/reference/deployment.md").read_text()
    wanted = {secret for pod in production.pods for secret in secrets_of(production, pod)}

    assert production.secrets == {}
    assert {name for name in wanted if f"| `{name}` |" not in manual} == set()


def test_the_network_lets_pods_reach_their_servers_and_not_each_other():
    demo, production = Overlay("demo"), Overlay("production")
    for pod in [*demo.with_role("service"), *demo.with_role("console")]:
        assert demo.allows(pod, "nats-0", 4222)
        assert demo.allows(pod, "postgres-0", 5432)
        assert not demo.allows(pod, "nats-0", 8222)
        assert not demo.allows(pod, "monitor", 8700)
    assert all(demo.allows(pod, "sandbox", 8800) for pod in ("discovery", "processor"))
    assert not demo.allows("sandbox", "postgres-0", 5432)
    assert all(production.allows(job, "nats-2", 4222) for job in production.with_role("job"))
    assert production.allows("nats-0", "nats-1", 6222)
    assert not production.allows("quota", "nats-1", 6222)


def test_the_deployments_and_their_manual_name_only_settings_that_exist():
    paths = [ROOT / name for name in ("Dockerfile", "compose.yaml", "docs/reference/deployment.md")]
    paths += [ROOT / "docs/how-to/go-live.md", *(ROOT / "deploy/k8s").rglob("*.yaml")]
    named = {
        name for path in paths for name in re.findall(r"\bARI_[A-Z_]*[A-Z]\b", path.read_text())
    }

    assert named - {"ARI_COMMANDS", "ARI_BLOBS"} <= set(map(variable, TYPES))


def test_compose_runs_every_service_with_settings_and_files_that_exist(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]

    for name in SERVICES:
        assert services[name]["command"] == ["serve", name]
        settings = load_settings(services[name]["environment"] | {"ARI_HOME": str(tmp_path)})
        assert (settings.database_url is not None) == (name == "loader")
    for service in services.values():
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))
        sources = [volume.split(":")[0] for volume in service.get("volumes", [])]
        assert all((ROOT / source).exists() for source in sources if source.startswith("./"))
