Pods were there before the taint:
  - base: healthy/managed.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: dns-default, namespace: web }
          spec: { template: { spec: { tolerations: [{ key: node-role.kubernetes.io/master, operator: Exists }] } } }
          status: { numberMisscheduled: 2 }
    expect: finding
  - base: healthy/managed.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: dns-default, namespace: web }
          spec: { template: { spec: {  } } }
          status: { numberMisscheduled: 2 }
    expect: finding

No pod is there, or no lasting taint is to blame:
  - base: healthy/managed.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: dns-default, namespace: web }
          spec: { template: { spec: { tolerations: [{ key: node-role.kubernetes.io/master, operator: Exists }] } } }
          status: { numberMisscheduled: 0 }
    expect: nothing
  - base: healthy/standard.yaml
    steps:
      - live
      - patch:
          Node/worker-0: { spec: { taints: [{ key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule }] } }
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: dns-default, namespace: web }
          spec: { template: { spec: { tolerations: [{ key: node-role.kubernetes.io/master, operator: Exists }] } } }
          status: { numberMisscheduled: 1 }
    expect: nothing

One that is reported as kept off is not noted too:
  - base: healthy/managed.yaml
    steps:
      - live
      - with:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: { name: machine-config-daemon, namespace: web }
          spec: { template: { spec: { tolerations: [{ key: node-role.kubernetes.io/master, operator: Exists }] } } }
          status: { numberMisscheduled: 2 }
    expect: nothing
