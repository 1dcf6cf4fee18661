A healthy cluster can be upgraded:
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - upgrade: {}
    expect: nothing

Upgradeable=False holds back a minor release, and no patch release:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          ClusterVersion: { status: { conditions: [{ type: Upgradeable, status: "False", message: An operator objects. }] } }
    change:
      - upgrade: {}
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          ClusterVersion: { status: { conditions: [{ type: Upgradeable, status: "False", message: An operator objects. }] } }
    change:
      - upgrade: { to: 4.18.99 }
    expect: nothing

A cluster cannot go back:
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - upgrade: { to: 4.17.9 }
    expect: finding

Nor to the release that it has:
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - upgrade: { to: 4.18.9 }
    expect: finding

Only an override that leaves an object unmanaged holds it back:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          ClusterVersion: { spec: { overrides: [{ kind: Deployment, name: dns-operator, unmanaged: true }] } }
    change:
      - upgrade: { to: 4.18.99 }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          ClusterVersion: { spec: { overrides: [{ kind: Deployment, name: dns-operator, unmanaged: false }] } }
    change:
      - upgrade: {}
    expect: nothing

One that is upgrading already is a warning:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          ClusterVersion: { status: { conditions: [{ type: Progressing, status: "True", message: Working. }] } }
    change:
      - upgrade: { to: 4.18.9 }
    expect: finding

One that is failing refuses:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          ClusterVersion: { status: { conditions: [{ type: Failing, status: "True", message: An operator objects. }] } }
    change:
      - upgrade: {}
    expect: finding

A cordon blocks its pool, or else is passed over:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { spec: { unschedulable: true } }
    change:
      - upgrade: {}
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { spec: { unschedulable: true } }
      - patch:
          MachineConfigPool/worker: { spec: { maxUnavailable: 2 } }
    change:
      - upgrade: {}
    expect: finding

So with a node that is Degraded:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { metadata: { annotations: { machineconfiguration.openshift.io/state: Degraded } } }
    change:
      - upgrade: {}
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { metadata: { annotations: { machineconfiguration.openshift.io/state: Degraded } } }
      - patch:
          MachineConfigPool/worker: { spec: { maxUnavailable: 2 } }
    change:
      - upgrade: {}
    expect: finding

A node whose config is deleted is stuck:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-1: { metadata: { annotations: { machineconfiguration.openshift.io/currentConfig: rendered-worker-0 } } }
    change:
      - upgrade: {}
    expect: finding

A node in no pool is left behind:
  - base: healthy/standard.yaml
    steps:
      - live
      - label: { worker-0: node-role.kubernetes.io/worker- }
    change:
      - upgrade: {}
    expect: finding

A pool has to be able to render, and to count:
  - base: healthy/standard.yaml
    steps:
      - live
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { clusterDomain: example.com }
    change:
      - upgrade: {}
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker: { spec: { maxUnavailable: "2" } }
    change:
      - upgrade: {}
    expect: finding

Any pool but the masters' may be paused:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/master: { spec: { paused: true } }
    change:
      - upgrade: {}
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker: { spec: { paused: true } }
      - patch:
          Node/worker-0: { spec: { unschedulable: true } }
    change:
      - upgrade: {}
    expect: nothing

Paused kubelets may be two releases behind an even one, and one behind an odd one:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker: { spec: { paused: true } }
    change:
      - upgrade: { to: 4.20.1 }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker: { spec: { paused: true } }
    change:
      - upgrade: { to: 4.21.1 }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker: { spec: { paused: true } }
      - patch:
          Node/worker-0: { status: { nodeInfo: { kubeletVersion: v1.30.1 } } }
    change:
      - upgrade: {}
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker: { spec: { paused: true } }
      - patch:
          Node/worker-0: { status: { nodeInfo: { kubeletVersion: v1.30.1 } } }
    change:
      - upgrade: { to: 4.18.99 }
    expect: nothing

An edit of ClusterVersion is an upgrade too:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { spec: { unschedulable: true } }
    change:
      - patch:
          ClusterVersion: { spec: { desiredUpdate: { version: 4.19.1 } } }
    expect: finding
