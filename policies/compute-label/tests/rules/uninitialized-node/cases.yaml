After an hour the taint is a fault:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { metadata: { creationTimestamp: "2026-01-06T08:59:00Z" } }
      - patch:
          Node/worker-0: { spec: { taints: [{ key: node.cloudprovider.kubernetes.io/uninitialized, value: "true", effect: NoSchedule }] } }
    expect: finding

A node that is joining has it for a while:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { metadata: { creationTimestamp: "2026-01-06T09:30:00Z" } }
      - patch:
          Node/worker-0: { spec: { taints: [{ key: node.cloudprovider.kubernetes.io/uninitialized, value: "true", effect: NoSchedule }] } }
    expect: nothing
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { metadata: { creationTimestamp: "2026-01-06T08:00:00Z" } }
    expect: nothing
