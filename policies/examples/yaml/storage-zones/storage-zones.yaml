# yaml-language-server: $schema=../../../../docs/policy.schema.json
apiVersion: noderoles/v1
kind: Policy
name: storage-zones
version: 1.0.0
summary: Storage outlasts the loss of a zone

settings:
  zones:
    type: integer
    default: 3
    summary: How many zones have to hold a storage node

rules:
  - id: too-few-zones
    severity: error
    summary: The storage nodes are in too few zones
    for: nodes
    selector: cluster.ocs.openshift.io/openshift-storage
    when: has(object.zone)
    expectAll: size(objects.map(node, node.zone).distinct()) >= settings.zones
    message: >
      Storage needs nodes in {{ settings.zones }} zones.
      Zones that have one: {{ objects.map(node, node.zone).distinct().sort() }}.

  - id: uneven-zones
    summary: Some zones have more storage nodes than others
    for: nodes
    selector: cluster.ocs.openshift.io/openshift-storage
    with:
      zones: { for: nodes, selector: cluster.ocs.openshift.io/openshift-storage, by: zone }
    expectAll: >
      size(zones) == 0 ||
      zones.map(zone, size(zones[zone])).min() == zones.map(zone, size(zones[zone])).max()
    message: >
      Each zone holds one copy, so the smallest limits the capacity.
      Nodes in each: {{ zones.transformMap(zone, nodes, size(nodes)) }}.

  - id: no-zone
    for: nodes
    selector: cluster.ocs.openshift.io/openshift-storage
    expect: has(object.zone)
    message: This storage node is in no zone, so it counts for none.
