A role and a taint are not in the set:
  - base: healthy/standard.yaml
    steps:
      - live
      - label: { worker-0: "node-role.kubernetes.io/infra=" }
      - patch:
          Node/worker-0: { spec: { taints: [{ key: node-role.kubernetes.io/infra, effect: NoSchedule }] } }
    expect: finding

They are in the set, or the node has no set:
  - base: healthy/managed.yaml
    steps:
      - live
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - label: { master-0: "node-role.kubernetes.io/infra=" }
    expect: nothing

What controllers set does not count:
  - base: healthy/standard.yaml
    steps:
      - live
      - label: { worker-0: "node-role.kubernetes.io/kata-oc=" }
      - patch:
          Node/worker-0: { spec: { taints: [{ key: node.kubernetes.io/unschedulable, effect: NoSchedule }, { key: UpdateInProgress, effect: PreferNoSchedule }] } }
    expect: nothing
  - base: healthy/windows-workers.yaml
    steps:
      - live
    expect: nothing

A role on the Machine only is that rule's to report:
  - base: healthy/standard.yaml
    steps:
      - live
      - label: { worker-0: "node-role.kubernetes.io/infra=" }
      - patch:
          MachineSet/shop-worker-a: { spec: { template: { metadata: { labels: { node-role.kubernetes.io/infra: "" } } } } }
    expect: nothing
