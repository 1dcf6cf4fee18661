A node in no pool gets its label back:
  - base: healthy/standard.yaml
    steps:
      - live
      - label: { worker-0: node-role.kubernetes.io/worker=true }
    expect: finding

A Windows node needs no pool:
  - base: healthy/windows-workers.yaml
    steps:
      - live
      - label: { windows-0: node-role.kubernetes.io/worker- }
    expect: nothing

A master in no pool is never made a worker:
  - base: healthy/standard.yaml
    steps:
      - live
      - label: { master-0: node-role.kubernetes.io/master- }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - label: { master-0: node-role.kubernetes.io/master- }
      - patch:
          Node/master-0: { metadata: { annotations: null } }
    expect: finding

Joining a pool that has moved on is disruptive:
  - base: healthy/mid-upgrade.yaml
    steps:
      - live
      - label: { worker-1: node-role.kubernetes.io/worker- }
    expect: finding

Absence proves nothing where pools are missing:
  - base: healthy/standard.yaml
    steps:
      - without: MachineConfigPool/master
    expect: not-run
  - base: healthy/kubernetes.yaml
    steps:
      - live
    expect: not-run

An invalid selector leaves membership unknown:
  - base: healthy/infra-with-pool.yaml
    steps:
      - patch:
          MachineConfigPool/infra:
            spec: { nodeSelector: { matchExpressions: [{ key: a, operator: exists }] } }
    expect: not-run
