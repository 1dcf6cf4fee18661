"""A policy in Python: no kubelet is too far behind the newest one."""

import json
import re

from wit_world import exports
from wit_world.imports import types

RULE = "old-kubelet"


def minor_version(kubelet_version: str) -> int | None:
    match = re.match(r"v1\.(\d+)", kubelet_version)
    return int(match[1]) if match else None


def kubelet_versions(nodes: types.Collection) -> dict[str, int]:
    """The minor version of each node that states one."""
    versions = {}
    for node in json.loads(nodes.objects):
        info = (node.get("status") or {}).get("nodeInfo") or {}
        minor = minor_version(str(info.get("kubeletVersion")))
        if minor is not None:
            versions[node["metadata"]["name"]] = minor
    return versions


def finding(name: str, minor: int, newest: int) -> types.Finding:
    return types.Finding(
        rule=RULE,
        severity=None,
        object=types.ObjectRef(api_version="v1", kind="Node", namespace=None, name=name),
        discriminator="",
        field="status.nodeInfo.kubeletVersion",
        message=f"Its kubelet is 1.{minor} and the newest is 1.{newest}, so it has missed an upgrade.",
        help="See whether its pool is paused or degraded.",
        related=[],
        fix=None,
    )


class Guest(exports.Guest):
    def describe(self) -> types.Manifest:
        rule = types.Rule(
            id=RULE,
            severity=types.Severity.WARNING,
            summary="A kubelet is behind the others",
            documentation="A node is more than `max-skew` minor versions behind the newest.",
        )
        skew = types.Setting(
            key="max-skew",
            value_type=types.SettingType.INTEGER,
            default="1",
            summary="How many minor versions a kubelet may be behind",
        )
        nodes = types.Need(
            group="",
            version="v1",
            kind="Node",
            plural="nodes",
            namespaced=False,
            namespace=None,
            name=None,
            field_selector=None,
            fields=["status.nodeInfo.kubeletVersion"],
            patches=[],
            for_rules=None,
        )
        return types.Manifest(
            name="kubelet-skew",
            version="1.0.0",
            summary="Kubelets keep up with each other",
            rules=[rule],
            settings=[skew],
            needs=[nodes],
            fact_keys=[],
            has_effects=False,
        )

    def check(self, input: types.Input) -> types.Outcome:
        versions = kubelet_versions(input.collections[0])
        if not versions:
            skipped = types.NotRun(rule=RULE, code="not-collected", reason="no kubelet version was read")
            return types.Outcome(findings=[], not_run=[skipped])
        newest = max(versions.values())
        oldest_allowed = newest - json.loads(input.settings)["max-skew"]
        findings = [finding(name, minor, newest) for name, minor in versions.items() if minor < oldest_allowed]
        return types.Outcome(findings=findings, not_run=[])

    # The manifest declares neither facts nor effects, so the plugin never calls these two.
    def facts(self, input: types.Input) -> list[types.Fact]:
        return []

    def effects(self, before: types.Input, after: types.Input) -> types.Consequences:
        return types.Consequences(reactions=[], effects=[])
