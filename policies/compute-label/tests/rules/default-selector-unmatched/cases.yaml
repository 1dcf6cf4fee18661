An all-in-one node is given the compute role:
  - base: founding/default-selector-unmatched/faulty
    expect: finding
  - base: founding/default-selector-unmatched/faulty
    steps:
      - live
      - setting: { default-node-selector: node-role.kubernetes.io/compute=true }
    expect: finding
  - base: founding/default-selector-unmatched/healthy
    expect: nothing

A live OpenShift 3 cluster asks for the setting:
  - base: founding/default-selector-unmatched/faulty
    steps:
      - live
      - select: default-selector-unmatched
    expect: not-run

A role with a value is corrected in the selector:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: &role-with-value
          Scheduler: { spec: { defaultNodeSelector: node-role.kubernetes.io/worker=true } }
    expect: finding

A corrected selector may evict daemons from the node that it matched:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *role-with-value
      - patch: &cordon
          Node/worker-0: { spec: { unschedulable: true } }
      - label: { worker-0: node-role.kubernetes.io/worker=true }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch: *role-with-value
      - patch: *cordon
    expect: finding

Otherwise the administrator chooses the nodes:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Scheduler: { spec: { defaultNodeSelector: node-role.kubernetes.io/compute=true } }
    expect: finding
  - base: healthy/infra-without-pool.yaml
    steps:
      - live
      - patch:
          Scheduler: { spec: { defaultNodeSelector: node-role.kubernetes.io/infra= } }
    expect: finding

A node that is cordoned for an update still counts:
  - base: healthy/mid-upgrade.yaml
    steps:
      - live
      - patch:
          Scheduler: { spec: { defaultNodeSelector: kubernetes.io/hostname=worker-0 } }
    expect: nothing

Nodes that are on their way make it a note:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Scheduler: { spec: { defaultNodeSelector: tier=app } }
          MachineSet/shop-worker-a:
            spec:
              replicas: 2
              template: { spec: { metadata: { labels: { tier: app } } } }
    expect: finding

Missing nodes prove nothing:
  - base: healthy/infra-with-pool.yaml
    steps:
      - without: Node/worker-0
      - without: Node/worker-1
    expect: not-run

The demo can be repaired:
  - base: demo
    expect: finding

A part of the Scheduler does not show that there is no default:
  - base: healthy/standard.yaml
    steps:
      - part: Scheduler
    expect: not-run
