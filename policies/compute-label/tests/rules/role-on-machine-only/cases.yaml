The role labels only the Machine:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineSet/shop-worker-a: { spec: { template: { metadata: { labels: { node-role.kubernetes.io/infra: "" } } } } }
    expect: finding

It is in both places, or is the worker role, which a Linux kubelet sets:
  - base: healthy/managed.yaml
    steps:
      - live
      - patch:
          MachineSet/shop-infra-a: { spec: { template: { metadata: { labels: { node-role.kubernetes.io/infra: "" } } } } }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineSet/shop-worker-a: { spec: { template: { metadata: { labels: { node-role.kubernetes.io/worker: "" } } } } }
    expect: nothing

A part may have it in the other place too:
  - base: healthy/standard.yaml
    steps:
      - patch:
          MachineSet/shop-worker-a: { spec: { template: { metadata: { labels: { node-role.kubernetes.io/infra: "" } } } } }
      - part: MachineSet/shop-worker-a
    expect: nothing
