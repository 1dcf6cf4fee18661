Only a custom pool is noted for being empty:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: MachineConfigPool
          metadata: { name: gpu }
          spec:
            nodeSelector: { matchLabels: { node-role.kubernetes.io/gpu: "" } }
            machineConfigSelector:
              matchExpressions:
                - { key: machineconfiguration.openshift.io/role, operator: In, values: [worker, gpu] }
            configuration: { name: rendered-gpu-b61822e8357dcaff77eaaccf348d9134 }
    expect: finding
  - base: healthy/compact.yaml
    steps:
      - live
    expect: nothing

Absence proves nothing where nodes are missing:
  - base: healthy/infra-with-pool.yaml
    steps:
      - without: Node/infra-0
      - without: Node/infra-1
    expect: not-run

A part may leave out the node selector:
  - base: healthy/infra-with-pool.yaml
    steps:
      - patch:
          MachineConfigPool/infra: { spec: { nodeSelector: null } }
      - part: MachineConfigPool/infra
    expect: nothing
