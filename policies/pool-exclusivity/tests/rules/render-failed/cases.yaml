A failed render is quoted:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker:
            status: { conditions: [{ type: RenderDegraded, status: "True", message: bad ignition }] }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfigPool/worker:
            status: { conditions: [{ type: RenderDegraded, status: "False", message: bad ignition }] }
    expect: nothing

Invalid Ignition would fail the render, and reboot nothing:
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - patch:
          MachineConfig/00-worker: { spec: { config: { ignition: { version: 3.2.0 }, storage: { files: [{ path: etc/x }] } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - patch:
          MachineConfig/00-worker: { spec: { config: { ignition: { version: 3.2.0 }, storage: { files: [{ path: /etc/x }, { path: /etc/x }] } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - patch:
          MachineConfig/00-worker: { spec: { config: { ignition: { version: 3.2.0 }, storage: { files: [{ path: /etc/x, mode: "0644" }] } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - patch:
          MachineConfig/00-worker: { spec: { config: { ignition: { version: 3.2.0 }, systemd: { units: [{ name: chronyd }] } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - patch:
          MachineConfig/00-worker: { spec: { config: { ignition: { version: 3.5.0 }, storage: { files: [{ path: /etc/x }] } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - patch:
          MachineConfig/00-worker: { spec: { config: { ignition: { version: 3.4.0 }, storage: { files: [{ path: /etc/x, mode: 420 }] } } } }
    expect: nothing

So would a change that no running host can make:
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - patch:
          MachineConfig/00-worker: { spec: { fips: true } }
    expect: finding
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - patch:
          MachineConfig/00-worker: { spec: { config: { ignition: { version: 3.2.0 }, storage: { disks: [{ device: /dev/sdb }] } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - patch:
          MachineConfig/00-worker: { spec: { config: { ignition: { version: 3.2.0 }, passwd: { users: [{ name: admin }] } } } }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfig/00-worker: { spec: { fips: true } }
    change:
      - patch:
          MachineConfig/00-worker: { spec: { kernelArguments: [nosmt] } }
    expect: nothing

From 4.14 a rejected KubeletConfig holds up its pools, and one with an empty selector all of them:
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { clusterDomain: example.com }
    expect: finding
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods }
          spec:
            machineConfigPoolSelector: {}
            kubeletConfig: { maxPods: 300 }
    expect: finding
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          ClusterVersion: { status: { desired: { version: 4.13.1 } } }
    change:
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods }
          spec:
            machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/worker: "" } }
            kubeletConfig: { clusterDomain: example.com }
    expect: nothing
  - base: healthy/standard.yaml
    steps: [live]
    change:
      - with:
          apiVersion: machineconfiguration.openshift.io/v1
          kind: KubeletConfig
          metadata: { name: pods }
          spec:
            machineConfigPoolSelector: { matchLabels: { a: b } }
            kubeletConfig: { maxPods: 300 }
    expect: nothing

What a pool has rendered is no fault:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          MachineConfig/00-worker: { spec: { config: { ignition: { version: 3.2.0 }, systemd: { units: [{ name: chronyd }] } } } }
      - patch:
          MachineConfigPool/worker: { status: { conditions: [{ type: RenderDegraded, status: "False" }] } }
    change:
      - patch:
          MachineConfig/00-worker: { spec: { kernelArguments: [nosmt] } }
    expect: nothing
