A master in a custom pool loses only the custom label:
  - base: founding/master-in-custom-pool/faulty
    expect: finding
  - base: founding/master-in-custom-pool/faulty
    steps:
      - live
    expect: finding
  - base: demo
    expect: finding

A role that no pool selects is harmless:
  - base: healthy/infra-without-pool.yaml
    steps:
      - live
      - label: { master-0: node-role.kubernetes.io/infra= }
    expect: nothing

What becomes of such a master depends on the version:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - label: { master-0: node-role.kubernetes.io/infra= }
      - patch:
          ClusterVersion: { status: { desired: { version: 4.14.0 } } }
    expect: finding
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - label: { master-0: node-role.kubernetes.io/infra= }
      - patch:
          ClusterVersion: { status: { desired: { version: 4.13.9 } } }
    expect: finding

A master in two custom pools is reported by this rule alone:
  - base: healthy/infra-with-pool.yaml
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
      - label: { master-0: node-role.kubernetes.io/gpu= }
      - label: { master-0: node-role.kubernetes.io/infra= }
    expect: finding

A pool that selects a master by hostname is fixed by hand:
  - base: founding/master-in-custom-pool/healthy
    steps:
      - patch:
          MachineConfigPool/nic:
            spec:
              nodeSelector:
                matchLabels: { node-role.kubernetes.io/nic: null, kubernetes.io/hostname: master-0 }
    expect: finding

Removing a label that a DaemonSet selects, or may select, is disruptive:
  - base: founding/master-in-custom-pool/faulty
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: app, namespace: web }
          spec: { template: { spec: { nodeSelector: { node-role.kubernetes.io/nic: "" } } } }
    expect: finding
  - base: founding/master-in-custom-pool/faulty
    steps:
      - live
      - coverage: { DaemonSet: refused }
    expect: finding

The fix is not safe if a namespace's daemons depend on the label:
  - base: founding/master-in-custom-pool/faulty
    steps:
      - with: &daemons
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: app, namespace: web }
          spec: { template: { spec: {} } }
      - with:
          apiVersion: v1
          kind: Namespace
          metadata:
            name: web
            annotations: { openshift.io/node-selector: node-role.kubernetes.io/nic= }
    expect: finding
  - base: founding/master-in-custom-pool/faulty
    steps:
      - with: *daemons
      - with:
          apiVersion: v1
          kind: Namespace
          metadata:
            name: web
            annotations: { openshift.io/node-selector: node-role.kubernetes.io/master= }
    expect: finding

The fix is not safe if the node's Machine was not read:
  - base: founding/master-in-custom-pool/faulty
    steps:
      - patch: &backed
          Node/master-0: { metadata: { annotations: { machine.openshift.io/machine: a/b } } }
    expect: finding
  - base: founding/master-in-custom-pool/faulty
    steps:
      - patch: *backed
      - coverage: { Machine: whole }
    expect: finding
