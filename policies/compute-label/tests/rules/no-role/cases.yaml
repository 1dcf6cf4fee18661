A Windows node gets the worker role, from its MachineSet down:
  - base: founding/windows-no-role/faulty
    steps:
      - live
    expect: finding
  - base: demo
    steps:
      - select: no-role
    expect: finding

A node gets back the role whose config it runs:
  - base: healthy/standard.yaml
    steps:
      - live
      - label: { master-0: node-role.kubernetes.io/master- }
      - label: { master-0: node-role.kubernetes.io/control-plane- }
    expect: finding
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - label: { infra-1: node-role.kubernetes.io/infra- }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - label: { worker-0: node-role.kubernetes.io/worker- }
    expect: finding
  - base: healthy/openshift-3.11.yaml
    steps:
      - label: { compute-0: node-role.kubernetes.io/compute- }
    expect: finding

Roles are not expected everywhere:
  - base: healthy/kubernetes.yaml
    steps:
      - live
    expect: not-run
  - base: healthy/openshift-3.11.yaml
    steps:
      - label: { infra-0: node-role.kubernetes.io/infra- }
      - patch:
          Node: { status: { nodeInfo: { kubeletVersion: v1.7.6+a08f5eeb62 } } }
    expect: not-run

Older ways to give a role count:
  - base: healthy/openshift-3.11.yaml
    steps:
      - label: { infra-0: node-role.kubernetes.io/infra- }
      - label: { infra-0: region=infra }
      - patch:
          Node: { status: { nodeInfo: { kubeletVersion: v1.9.1+a0ce1bc657 } } }
    expect: nothing
  - base: healthy/hosted-control-plane.yaml
    steps:
      - live
      - label: { worker-0: node-role.kubernetes.io/worker- }
      - label: { worker-0: kubernetes.io/role=worker }
    expect: nothing

A part of a node does not show its roles:
  - base: founding/windows-no-role/faulty
    steps:
      - part: Node
    expect: not-run
