Taints keep it off every node that it selects:
  - base: healthy/infra-with-pool.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: agent, namespace: edge-proxy }
          spec: { template: { spec: { nodeSelector: { node-role.kubernetes.io/infra: "" } } } }
    expect: finding

An agent may stay off tainted nodes, and hardware may be absent:
  - base: healthy/managed.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: dns-default, namespace: web }
          spec: { template: { spec: { tolerations: [{ key: node-role.kubernetes.io/master, operator: Exists }] } } }
    expect: nothing
  - base: healthy/managed.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: fpga, namespace: web }
          spec: { template: { spec: { nodeSelector: { example.com/fpga: "true" } } } }
    expect: nothing

Every node needs the machine-config and the network daemon:
  - base: healthy/managed.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: machine-config-daemon, namespace: web }
          spec: { template: { spec: { tolerations: [{ key: node-role.kubernetes.io/master, operator: Exists }] } } }
    expect: finding
  - base: healthy/managed.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: ovnkube-node, namespace: web }
          spec: { template: { spec: { tolerations: [{ key: node-role.kubernetes.io/master, operator: Exists }] } } }
    expect: finding
  - base: healthy/managed.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: ovnkube-node, namespace: web }
          spec: { template: { spec: { tolerations: [{ operator: Exists }] } } }
    expect: nothing

A taint that passes does not count:
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { spec: { taints: [{ key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule }, { key: node.kubernetes.io/not-ready, effect: NoSchedule }] } }
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: machine-config-daemon, namespace: web }
          spec: { template: { spec: { tolerations: [{ key: node-role.kubernetes.io/master, operator: Exists }] } } }
    expect: nothing

A CSI daemon is needed where a user of the driver's volumes has to run:
  - base: healthy/managed.yaml
    steps:
      - live
      - volume: { claim: data, needs: topology.kubernetes.io/zone=eu-west-1a }
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: disks-csi-node, namespace: web }
          spec: { template: { spec: {  } } }
      - with:
          apiVersion: v1
          kind: Pod
          metadata: { name: db-0, namespace: web }
          spec: { nodeName: infra-0, volumes: [{ persistentVolumeClaim: { claimName: data } }] }
          status: { phase: Pending }
    expect: finding
  - base: healthy/managed.yaml
    steps:
      - live
      - volume: { claim: data, needs: topology.kubernetes.io/zone=eu-west-1a }
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: disks-csi-node, namespace: web }
          spec: { template: { spec: {  } } }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { nodeSelector: { node-role.kubernetes.io/infra: "" }, tolerations: [{ operator: Exists }], volumes: [{ persistentVolumeClaim: { claimName: data } }] } } } }
    expect: finding
  - base: healthy/managed.yaml
    steps:
      - live
      - volume: { claim: data, needs: topology.kubernetes.io/zone=eu-west-1a }
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: disks-csi-node, namespace: web }
          spec: { template: { spec: {  } } }
      - patch:
          Deployment/storefront: { spec: { template: { spec: { volumes: [{ persistentVolumeClaim: { claimName: data } }] } } } }
    expect: nothing
  - base: healthy/managed.yaml
    steps:
      - live
      - volume: { claim: data, needs: topology.kubernetes.io/zone=eu-west-1a }
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: files-csi-node, namespace: web }
          spec: { template: { spec: {  } } }
      - with:
          apiVersion: v1
          kind: Pod
          metadata: { name: db-0, namespace: web }
          spec: { nodeName: infra-0, volumes: [{ persistentVolumeClaim: { claimName: data } }] }
          status: { phase: Pending }
    expect: nothing

A Windows node needs no Linux daemon:
  - base: healthy/windows-workers.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: calico-node, namespace: web }
          spec: { template: { spec: { tolerations: [{ key: node-role.kubernetes.io/master, operator: Exists }] } } }
    expect: nothing
